# @package _global_
defaults:
  - /stages/frontier

episodes: 4_000_000
batch_size: 384
validate_every: 200_000

model:
  network:
    width: 32
    sweeps: 6
    inertia: 2.0
  learner:
    value_weight: 1.0
