# @package optimizer
lr: 0.004
matrix_lr: 0.012  # a long run gains from less noise
