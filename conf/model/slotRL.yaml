# @package _global_
# The slot network, learning values from reward alone.
defaults:
  - override /reward: frugal
  - override /optimizer: muon_slot

episodes: 500_000
batch_size: 128
validate_every: 50_000
lr_decay: 1.0

model:
  name: slotRL
  static: false
  network:
    _target_: qraq.networks.slot.SlotNetwork
    width: 16
    hidden: 64
    sweeps: 5
    tags: 8
    costs: true
  learner:
    _target_: qraq.agents.value.ValueLearner
    exploration: 0.2
    value_weight: 0.2
    focus: 0.5
