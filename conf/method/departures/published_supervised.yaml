# @package _global_
patience: 6  # as long as an RL run waits over its two phases

departures:
  canonical_names: false
  shared_network: false
  own_order: false
  supervised_width: 50

model:
  network:
    hops: 4  # loc_deep's tuning has more
