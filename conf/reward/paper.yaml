# The published rewards and curriculum.
right: 1.0
wrong: -5.0
query: -0.05
curriculum:
  query: 0.05
  patience: 3
  min_gain: 0.01
  max_share: 0.5
