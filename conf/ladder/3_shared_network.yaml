# @package _global_
defaults:
  - 4_hindsight

departures:
  hindsight: 0.0
