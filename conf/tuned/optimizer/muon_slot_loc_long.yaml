# @package optimizer
lr: 0.002
matrix_lr: 0.008  # the last few points need less noise
