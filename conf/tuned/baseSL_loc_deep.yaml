# @package _global_
defaults:
  - impSL_loc_deep
