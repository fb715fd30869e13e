# @package _global_
defaults:
  - impRL_loc_names
