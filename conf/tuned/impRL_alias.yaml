# @package _global_
episodes: 8_000_000

departures:
  hindsight: 2.0
