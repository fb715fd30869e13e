# @package _global_
episodes: 150_000
batch_size: 256

model:
  network:
    sweeps: 4
  learner:
    exploration: 0.05
    value_weight: 1.0
