# @package _global_
defaults:
  - /stages/frontier

episodes: 1_500_000
batch_size: 256
validate_every: 150_000

model:
  network:
    width: 32
    sweeps: 6
    inertia: 2.0
  learner:
    value_weight: 1.0
