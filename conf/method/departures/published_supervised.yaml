# @package _global_
patience: 6  # as long as an RL run waits over its two phases

departures:
  canonical_names: false
  shared_network: false
  own_order: false
  supervised_width: 50

model:  # these two depart on loc_deep alone
  network:
    hops: 4
  learner:
    caution: 1.0
