# Long stories with every kind of event, alias, paraphrase and price. Fields: docs/datasets.md.
defaults:
  - mixed
  - _self_
name: frontier
people: [3, 5]
objects: [1, 3]
sentences: [30, 60]
variables: [10, 14]
variable_skew: 0.0
depth: null
depth_shares: null
least_cost: [10, 112]
costs: [1, 2, 3, 5, 8]
closed_variables: 0.1
alias_share: 0.1
swaps: 0.6
gifts: 0.5
unsaid_origins: 0.2
two_variables: 0.2
max_readings: 200
