# @package _global_
departures:
  canonical_names: false
  shared_network: false
  confidence: false
  exploration: 0.1
  query_entropy: [0.0, 0.0]
  answer_entropy: [0.0, 0.0]
  hindsight: 0.0
