_target_: qraq.agents.muon.Muon
lr: 0.006
matrix_lr: 0.02
weight_decay: 0.1
