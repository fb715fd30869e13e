# @package _global_
defaults:
  - 5_confidence

departures:
  confidence: false
