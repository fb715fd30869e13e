# @package _global_
# The paper's memory network, attending over its hops, trained from reward with GPOMDP.
defaults:
  - override /reward: steep
  - override /departures: rl

episodes: 1_000_000
batch_size: 1024
validate_every: 200_000

model:
  name: impRL
  static: true  # whether the network's shapes follow from the batch's alone
  network:
    _target_: qraq.networks.memory.MemoryNetwork
    attend_over_hops: true
    width: 50
    hops: 4
    times: 24
    spread: 0.5
    pretrain_steps: 20
    costs: true
    canonical_names: ${departures.canonical_names}
    shared: ${departures.shared_network}
    confidence: ${departures.confidence}
  learner:
    _target_: qraq.agents.policy_gradient.PolicyGradient
    baseline_rate: 0.05
    exploration: ${departures.exploration}
    query_entropy: ${departures.query_entropy}
    answer_entropy: ${departures.answer_entropy}
    hindsight: ${departures.hindsight}
