# @package _global_
defaults:
  - impRL_priced
