# @package _global_
episodes: 200_000
batch_size: 256

model:
  network:
    sweeps: 4
