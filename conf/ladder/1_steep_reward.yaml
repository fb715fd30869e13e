# @package _global_
defaults:
  - 0_published
  - override /reward: steep
