# The query reward as slides of the paper print it.
right: 1.0
wrong: -5.0
query: -0.005
curriculum:
  query: 0.005
  patience: 3
  min_gain: 0.01
  max_share: 0.5
