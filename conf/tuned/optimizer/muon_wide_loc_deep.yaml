# @package optimizer
matrix_lr: 0.01
weight_decay: 0.06
