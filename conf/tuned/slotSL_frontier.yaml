# @package _global_
defaults:
  - /stages/frontier

episodes: 250_000

model:
  network:
    sweeps: 6
    inertia: 2.0
