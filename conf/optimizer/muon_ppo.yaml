_target_: qraq.agents.muon.Muon
lr: 0.01
matrix_lr: 0.012  # each batch takes several steps
weight_decay: 0.01
