# @package _global_
# The slot network, trained on labels.
defaults:
  - override /reward: paper_flat
  - override /optimizer: muon_slot

budgets:
  broad: 600_000
  mixed: 1_400_000
  loc_tiny: 60_000
  loc_names: 60_000
  loc: 60_000
  par: 60_000
  other: 150_000
batch_size: 128
validate_every: 50_000
lr_decay: 1.0

model:
  name: slotSL
  static: false
  network:
    _target_: qraq.networks.slot.SlotNetwork
    width: 16
    hidden: 64
    sweeps: 5
  learner:
    _target_: qraq.agents.supervised.Supervised
