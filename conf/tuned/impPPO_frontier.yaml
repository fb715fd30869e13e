# @package _global_
defaults:
  - impPPO_priced
  - /stages/frontier

episodes: 200_000
