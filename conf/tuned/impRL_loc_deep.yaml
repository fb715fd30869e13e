# @package _global_
episodes: 1_000_000
batch_size: 256

data:
  train_size: 100_000  # simulating takes longer than learning

departures:
  canonical_names: from_subject
  query_entropy: [0.35, 0.02]
  answer_entropy: [3.0, 0.0]
  hindsight: 10.0
