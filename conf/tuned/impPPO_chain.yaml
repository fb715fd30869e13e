# @package _global_
defaults:
  - impPPO_priced
