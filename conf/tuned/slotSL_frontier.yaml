# @package _global_
episodes: 1_000_000
growth: 0.55
validate_every: 100_000

model:
  network:
    width: 32
    sweeps: 4
