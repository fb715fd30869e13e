# @package _global_
# The paper's memory network, attending over its hops, trained from reward with GPOMDP.
defaults:
  - override /reward: steep

budgets:
  alias: 8_000_000
  loc_deep: 2_000_000
  loc_tiny: 4_000_000
  loc_names: 4_000_000
  par: 1_500_000
  other: 2_000_000
tuned:
  alias:
    weight_decay: 0.01
    hindsight: 2.0
  loc_tiny:
    batch_size: 2048  # learns as much from each episode, and faster
  loc_deep:
    batch_size: 256
    train_size: 100_000  # simulating takes longer than learning
    query_reward: -0.3  # at -1.1, five queries would cost more than a guess
    query_entropy: [0.35, 0.02]
    answer_entropy: [3.0, 0.0]
    hindsight: 10.0
    warm_share: 0.25  # these three let it learn to answer before queries cost; if it has not, it stops asking
    matrix_lr: 0.015
    weight_decay: 0.05
batch_size: ${oc.select:tuned.${data.name}.batch_size,1024}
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
    shared: ${departures.shared_network}
    confidence: ${departures.confidence}
  learner:
    _target_: qraq.agents.policy_gradient.PolicyGradient
    baseline_rate: 0.05
    exploration: ${departures.exploration}
    query_entropy: ${departures.query_entropy}
    answer_entropy: ${departures.answer_entropy}
    hindsight: ${departures.hindsight}
