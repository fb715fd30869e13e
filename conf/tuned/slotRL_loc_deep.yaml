# @package _global_
episodes: 1_800_000
batch_size: 512  # the last points are in small differences between noisy values
validate_every: 180_000
growth: 0.05

model:
  network:
    inertia: 2.0
  learner:
    value_weight: 3.0
