# @package _global_
defaults:
  - transformerRL_priced
  - /stages/frontier

episodes: 40_000
