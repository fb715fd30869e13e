# @package _global_
episodes: 900_000
growth: 0.15
validate_every: 100_000

model:
  network:
    width: 32
