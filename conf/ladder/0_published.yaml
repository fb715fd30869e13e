# @package _global_
defaults:
  - 1_steep_reward
  - override /reward: paper
