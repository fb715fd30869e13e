# @package _global_
# The network and rewards of impRL, trained with PPO.
defaults:
  - override /reward: steep
  - override /optimizer: muon_ppo

episodes: 1_000_000
batch_size: 2048
validate_every: 200_000

model:
  name: impPPO
  static: false
  network:
    _target_: qraq.networks.memory.MemoryNetwork
    attend_over_hops: true
    width: 96
    hops: 4
    times: 24
    spread: 0.5
    pretrain_steps: 20
    costs: true
    canonical_names: true
    shared: true
    confidence: true
  learner:
    _target_: qraq.agents.ppo.PPO
    epochs: 2
    minibatches: 4
    clip: 0.2
    trace: 0.95
    query_entropy: [0.5, 0.1]
    answer_entropy: [1.5, 0.0]
    hindsight: 6.0
