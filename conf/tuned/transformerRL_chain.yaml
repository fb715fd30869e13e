# @package _global_
defaults:
  - transformerRL_priced
