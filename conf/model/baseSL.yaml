# @package _global_
# The paper's memory network, using its last hop, trained on labels.
defaults:
  - override /reward: paper_flat

budgets:
  loc_deep: 300_000
  par: 1_000_000
  other: 2_000_000
batch_size: 1024
validate_every: 200_000

model:
  name: baseSL
  static: true  # whether the network's shapes follow from the batch's alone
  network:
    _target_: qraq.networks.memory.MemoryNetwork
    attend_over_hops: false
    width: 50
    hops: 4
    times: 24
    spread: 0.5
    pretrain_steps: 20
    shared: ${departures.shared_network}
    confidence: false
  learner:
    _target_: qraq.agents.supervised.Supervised
