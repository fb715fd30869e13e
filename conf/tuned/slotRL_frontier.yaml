# @package _global_
episodes: 2_000_000
growth: 0.6
validate_every: 100_000

model:
  network:
    width: 32
