# The bundled agent's mixture: as loose as broad, and each story has about half the other features. Fields: docs/datasets.md.
defaults:
  - broad
  - _self_
name: everything
sentences: [3, 50]
variables: [0, 12]
depth: [0, 9]
depth_shares: [14, 20, 19, 16, 12, 9, 5, 3, 1.5, 0.5]
least_cost: [0, 96]
costs: [1, 2, 3, 5, 8]
closed_variables: 0.2
swaps: 0.5
gifts: 0.4
unsaid_origins: 0.5
two_variables: 0.3
feature_share: 0.5
