# Stories like loc_deep's, in which questions have prices and some have no reply. Fields: docs/datasets.md.
defaults:
  - loc_deep
  - _self_
name: priced
variable_skew: 0.35
depth: null
depth_shares: null
least_cost: [1, 80]
easy_in_reverse: 0.25
costs: [1, 2, 3, 5, 8]
closed_variables: 0.31
max_readings: 700
