_target_: qraq.agents.muon.Muon
lr: 0.01
matrix_lr: 0.03
weight_decay: 0.1
