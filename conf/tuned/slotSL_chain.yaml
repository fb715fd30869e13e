# @package _global_
growth: 0.3

model:
  network:
    inertia: 2.0
