# @package _global_
# The paper's memory network, using its last hop, trained from reward with GPOMDP.
defaults:
  - override /reward: steep

budgets:
  alias: 3_000_000
  loc_deep: 300_000
  par: 1_500_000
  other: 2_000_000
batch_sizes:
  loc_tiny: 2048  # learns as much from each episode, and faster
batch_size: ${oc.select:batch_sizes.${data.name},1024}
validate_every: 200_000

model:
  name: baseRL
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
    confidence: ${departures.confidence}
  learner:
    _target_: qraq.agents.policy_gradient.PolicyGradient
    baseline_rate: 0.05
    exploration: ${departures.exploration}
    query_entropy: ${departures.query_entropy}
    answer_entropy: ${departures.answer_entropy}
    hindsight: ${departures.hindsight}
