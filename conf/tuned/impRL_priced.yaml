# @package _global_
episodes: 500_000
batch_size: 256
growth: 0.3

departures:
  query_entropy: [0.35, 0.02]
  answer_entropy: [3.0, 0.0]
  hindsight: 10.0
