# @package _global_
# The paper's memory network, attending over its hops, trained on labels.
defaults:
  - override /reward: paper_flat
  - override /optimizer: muon_wide

budgets:
  alias: 5_000_000
  loc_deep: 3_000_000
  obj: 4_000_000
  par: 1_000_000
  other: 2_000_000
tuned:
  loc_deep:
    batch_size: 256
    train_size: 200_000  # simulating takes longer than learning
batch_size: ${oc.select:tuned.${data.name}.batch_size,512}
validate_every: 200_000
lr_decay: 1.0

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
    shared: ${departures.shared_network}
    confidence: false
  learner:
    _target_: qraq.agents.supervised.Supervised
    own_order: ${departures.own_order}
