_target_: qraq.agents.muon.Muon
lr: 0.002
matrix_lr: 0.008
weight_decay: 0.1
