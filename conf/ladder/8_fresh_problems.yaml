# @package _global_
defaults:
  - 9_canonical_names

departures:
  canonical_names: false
