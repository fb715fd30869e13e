# @package _global_
# The method as published: departures off, on the fixed pool, stopped when validation stops rising.
defaults:
  - override /reward: paper
  - override /optimizer: adam

recipe: paper
episodes: 20_000_000  # a cap that patience is meant to come before
batch_size: 512
validate_every: 100_000
lr_decay: 0.0
patience: 3

data:
  train_size: 100_000

departures:
  shared_network: false
  confidence: false
  exploration: 0.1
  query_entropy: [0.0, 0.0]
  answer_entropy: [0.0, 0.0]
  hindsight: 0.0
  own_order: false
  supervised_width: 50
