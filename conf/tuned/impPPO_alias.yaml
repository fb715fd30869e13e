# @package _global_
episodes: 2_000_000

model:
  learner:
    hindsight: 2.0
