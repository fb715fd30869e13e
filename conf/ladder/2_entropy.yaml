# @package _global_
defaults:
  - 1_steep_reward

departures:
  exploration: 0.0
  query_entropy: [1.0, 0.2]
  answer_entropy: [1.5, 0.0]
