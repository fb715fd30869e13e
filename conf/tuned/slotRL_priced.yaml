# @package _global_
episodes: 400_000
batch_size: 256
growth: 0.15

model:
  network:
    inertia: 2.0
  learner:
    value_weight: 2.0
