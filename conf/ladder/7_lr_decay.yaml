# @package _global_
defaults:
  - 6_muon

lr_decay: 0.6
