# @package _global_
defaults:
  - 3_shared_network

departures:
  shared_network: false
