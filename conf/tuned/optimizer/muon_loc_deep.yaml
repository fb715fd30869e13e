# @package optimizer
matrix_lr: 0.015
weight_decay: 0.05
