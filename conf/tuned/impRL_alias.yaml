# @package _global_
episodes: 6_000_000
early_validations: 1

departures:
  hindsight: 2.0
