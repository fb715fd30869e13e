# @package _global_
episodes: 200_000

model:
  network:
    sweeps: 3
