# @package _global_
defaults:
  - 2_entropy

departures:
  shared_network: true
