recipe: default
episodes: 102400
budgets:
  alias: 8000000
  loc_deep: 2000000
  loc_tiny: 4000000
  loc_names: 4000000
  par: 1500000
  other: 2000000
tuned:
  alias:
    weight_decay: 0.01
    hindsight: 2.0
  loc_tiny:
    batch_size: 2048
  loc_deep:
    batch_size: 256
    train_size: 100000
    query_reward: -0.3
    query_entropy:
    - 0.35
    - 0.02
    answer_entropy:
    - 3.0
    - 0.0
    hindsight: 10.0
    warm_share: 0.25
    matrix_lr: 0.015
    weight_decay: 0.05
batch_size: 1024
validate_every: 200000
lr_decay: 0.6
patience: null
also_test: []
data:
  train_size: null
  name: obj
  names_in_vocabulary: 20
  variables_in_vocabulary: 20
  objects_in_vocabulary: 8
  rooms:
  - 5
  - 6
  people:
  - 2
  - 4
  objects:
  - 1
  - 3
  sentences:
  - 7
  - 10
  variables:
  - 0
  - 2
  depth:
  - 0
  - 2
  depth_shares:
  - 57
  - 32
  - 11
  aliases: false
  paraphrases: false
  variable_skew: 0.22
  crowding:
  - 0.3
  - 0.7
  alias_share: 0.4
  defined_aliases: 0.5
  alias_use: 1.0
  variable_reuse: 0.0
  object_events: 0.45
  object_questions: 0.61
  max_readings: 20000
  validation_size: 50
  test_size: 100
departures:
  shared_network: true
  confidence: true
  exploration: 0.0
  query_entropy:
  - 1.0
  - 0.2
  answer_entropy:
  - 1.5
  - 0.0
  hindsight: 6.0
  own_order: true
  supervised_width: 100
seed: 0
run_dir: finished_memory
resume: false
threads: 1
overrides:
- logger=none
- data.validation_size=50
- data.test_size=100
- model=impRL
- data=obj
- episodes=102400
- model.network.width=16
- run_dir='finished_memory'
logger:
  enabled: false
reward:
  right: 1.0
  wrong: -5.0
  query: -1.1
  curriculum:
    query: 0.05
    patience: 5
    min_gain: 0.01
    max_share: 0.15
optimizer:
  _target_: qraq.agents.muon.Muon
  lr: 0.01
  matrix_lr: 0.03
  weight_decay: 0.1
trainer:
  accelerator: cpu
  devices: 1
loader_workers: 0
fixed_shapes: false
compile: false
model:
  name: impRL
  static: true
  network:
    _target_: qraq.networks.memory.MemoryNetwork
    attend_over_hops: true
    width: 16
    hops: 4
    times: 24
    spread: 0.5
    pretrain_steps: 20
    shared: true
    confidence: true
  learner:
    _target_: qraq.agents.policy_gradient.PolicyGradient
    baseline_rate: 0.05
    exploration: 0.0
    query_entropy:
    - 1.0
    - 0.2
    answer_entropy:
    - 1.5
    - 0.0
    hindsight: 6.0
