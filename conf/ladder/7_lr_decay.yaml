# @package _global_
defaults:
  - 8_fresh_problems

data:
  train_size: 100_000
