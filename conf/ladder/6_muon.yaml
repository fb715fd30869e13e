# @package _global_
defaults:
  - 7_lr_decay

lr_decay: 0.0
