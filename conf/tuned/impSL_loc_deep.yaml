# @package _global_
episodes: 10_000_000
validate_every: 1_000_000

data:
  train_size: 300_000  # simulating takes longer than learning

departures:
  canonical_names: from_subject
  supervised_width: 128

model:
  network:
    hops: 8
