# Long stories with every kind of event, alias, paraphrase and price. Fields: docs/datasets.md.
defaults:
  - mixed
  - _self_
name: frontier
people: [3, 4]
objects: [1, 3]
sentences: [30, 60]
variables: [10, 14]
variable_skew: 0.6
depth: null
depth_shares: null
least_cost: [8.25, 70]
costs: [1, 2, 3, 5]
closed_variables: 0.15
crowding: [0.0, 0.1]
empty_rooms: 1.0
alias_share: 0.15
defined_aliases: 0.35
object_events: 0.6
swaps: 0.42
gifts: 0.4
unsaid_origins: 0.25
two_variables: 0.1
hiding: [1.0, 0.9, 0.9]
max_readings: 180
