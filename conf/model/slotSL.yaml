# @package _global_
# The slot network, trained on labels.
defaults:
  - override /optimizer: muon_slot

episodes: 100_000
batch_size: 128
validate_every: 50_000
lr_decay: 1.0
reward: null  # it learns from labels

model:
  name: slotSL
  static: false
  network:
    _target_: qraq.networks.slot.SlotNetwork
    width: 16
    hidden: 64
    sweeps: 5
    tags: 8
    costs: true
  learner:
    _target_: qraq.agents.supervised.Supervised
    best_queries: true
