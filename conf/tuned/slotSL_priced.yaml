# @package _global_
growth: 0.1

model:
  network:
    inertia: 2.0
