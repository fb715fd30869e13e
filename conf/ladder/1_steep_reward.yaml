# @package _global_
defaults:
  - 2_entropy

departures:
  exploration: 0.1
  query_entropy: [0.0, 0.0]
  answer_entropy: [0.0, 0.0]
