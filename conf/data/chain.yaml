# People move and swap places, so each reply says whom to trace next. Fields: docs/datasets.md.
defaults:
  - loc_deep
  - _self_
name: chain
people: [3, 4]
sentences: [14, 24]
variables: [8, 12]
variable_skew: 0.0
depth: null
depth_shares: null
least_cost: [3.25, 12]
crowding: [0.0, 0.2]
empty_rooms: 1.0
swaps: 0.47
bystander_moves: 1.0
hiding: [0.7, 1.0, 1.0]
max_readings: 110
