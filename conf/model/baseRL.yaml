# @package _global_
# As impRL, with the same budgets, but deciding from the last hop.
defaults:
  - impRL

model:
  name: baseRL
  network:
    attend_over_hops: false
