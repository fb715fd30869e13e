# A query costs enough for policy gradient to learn when to stop asking.
right: 1.0
wrong: -5.0
query: -1.1
curriculum:
  query: 0.05
  patience: 5
  min_gain: 0.01
  max_share: 0.05
