# @package _global_
# The paper's memory network, attending over its hops, trained on labels.
defaults:
  - override /optimizer: muon_wide
  - override /departures: supervised

episodes: 1_000_000
batch_size: 512
validate_every: 200_000
lr_decay: 1.0
reward: null  # it learns from labels

model:
  name: impSL
  static: true  # whether the network's shapes follow from the batch's alone
  network:
    _target_: qraq.networks.memory.MemoryNetwork
    attend_over_hops: true
    width: ${departures.supervised_width}
    hops: 4
    times: 24
    spread: 0.5
    pretrain_steps: 20
    costs: true
    canonical_names: ${departures.canonical_names}
    shared: ${departures.shared_network}
    confidence: false
  learner:
    _target_: qraq.agents.supervised.Supervised
    own_order: ${departures.own_order}
