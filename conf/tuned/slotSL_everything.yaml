# @package _global_
episodes: 900_000
growth: 0.15
validate_every: 100_000

model:
  network:
    width: 32
  learner:
    caution: 3.0  # on a story unlike any that it has met, a wasted query is the lesser harm
