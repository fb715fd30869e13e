# @package _global_
episodes: 350_000
batch_size: 256
growth: 0.2

model:
  network:
    inertia: 2.0
  learner:
    value_weight: 2.0
