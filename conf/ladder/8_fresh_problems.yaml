# @package _global_
defaults:
  - 7_lr_decay

data:
  train_size: null
