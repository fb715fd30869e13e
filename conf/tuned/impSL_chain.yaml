# @package _global_
defaults:
  - impSL_priced
