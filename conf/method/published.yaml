# @package _global_
# On the fixed pool, stopped when validation stops rising. The files under departures/ turn off the rest.
defaults:
  - override /reward: paper
  - override /optimizer: adam

recipe: paper
episodes: 20_000_000  # a cap that patience is meant to come before
batch_size: 512
validate_every: 100_000
growth: 0.0
lr_decay: 0.0
patience: 3

data:
  train_size: 100_000
