# @package _global_
episodes: 300_000
batch_size: 1024
growth: 0.3

model:
  learner:
    query_entropy: [0.35, 0.02]
    answer_entropy: [3.0, 0.0]
    hindsight: 10.0
