# @package _global_
# The slot network, learning values from the published rewards alone.
defaults:
  - override /reward: paper_flat
  - override /optimizer: muon_slot

budgets:
  loc_tiny: 100_000
  loc_names: 100_000
  loc: 100_000
  par: 60_000
  alias: 200_000
  loc_long: 200_000
  obj: 300_000
  loc_deep: 250_000
  mixed: 1_000_000
  other: 500_000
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
  learner:
    _target_: qraq.agents.value.ValueLearner
    exploration: 0.2
    value_weight: 0.2
    focus: 0.5
