# @package _global_
# A small Transformer over sentences, learning values from reward as slotRL does.
defaults:
  - override /reward: frugal
  - override /optimizer: muon_slot

episodes: 500_000
batch_size: 128
validate_every: 50_000
lr_decay: 1.0

model:
  name: transformerRL
  static: false
  network:
    _target_: qraq.networks.transformer.Transformer
    width: 64
    layers: 3
    heads: 4
    times: 64
  learner:
    _target_: qraq.agents.value.ValueLearner
    exploration: 0.2
    value_weight: 0.2
    focus: 0.5
