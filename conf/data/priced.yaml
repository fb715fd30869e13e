# Stories like loc_deep's, in which questions have prices and some have no reply. Fields: docs/datasets.md.
defaults:
  - loc_deep
  - _self_
name: priced
depth: null
depth_shares: null
least_cost: [1, 80]
costs: [1, 2, 3, 5, 8]
closed_variables: 0.28
variable_skew: 0.0
