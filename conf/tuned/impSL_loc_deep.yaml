# @package _global_
episodes: 6_000_000
validate_every: 600_000

data:
  train_size: 300_000  # simulating takes longer than learning

departures:
  supervised_width: 128

model:
  network:
    hops: 6
  learner:
    caution: 2.0
