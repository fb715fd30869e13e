# @package _global_
# As impSL, with the same budgets, but deciding from the last hop.
defaults:
  - impSL

model:
  name: baseSL
  network:
    attend_over_hops: false
