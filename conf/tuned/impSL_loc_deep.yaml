# @package _global_
episodes: 3_000_000
batch_size: 256

data:
  train_size: 200_000  # simulating takes longer than learning
