# @package _global_
defaults:
  - 4_hindsight

departures:
  confidence: true
