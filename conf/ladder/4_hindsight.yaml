# @package _global_
defaults:
  - 3_shared_network

departures:
  hindsight: 6.0
