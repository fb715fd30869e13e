# @package _global_
defaults:
  - impRL_priced
  - /stages/frontier

episodes: 300_000
