# @package optimizer
matrix_lr: 0.013
weight_decay: 0.06
