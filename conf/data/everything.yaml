# The bundled agent's mixture. Its own stories are as loose as broad's, and each has about half the other features.
# Fields: docs/datasets.md.
defaults:
  - broad
  - _self_
name: everything
sentences: [3, 60]
variables: [0, 14]
variable_skew: -0.15
depth: [0, 7]
depth_shares: [18, 25, 22, 16, 10, 5, 3, 1]
least_cost: [0, 112]
costs: [1, 2, 3, 5, 8]
closed_variables: 0.2
swaps: 0.4
gifts: 0.4
unsaid_origins: 0.6
two_variables: 0.3
feature_share: 0.5
max_readings: 500
blend: [loc_deep, broad, priced, chain, frontier]
blend_shares: [0.2, 0.15, 0.075, 0.075, 0.15]
