# @package _global_
defaults:
  - impSL_priced
  - /stages/frontier

episodes: 300_000
