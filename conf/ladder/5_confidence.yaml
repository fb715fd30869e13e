# @package _global_
defaults:
  - 6_muon
  - override /optimizer: adam

batch_size: 512
