recipe: default
episodes: 20480
budgets:
  loc_deep: 300000
  par: 1000000
  other: 2000000
batch_size: 1024
validate_every: 200000
lr_decay: 0.6
patience: null
also_test: []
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
  hindsight: 2.0
seed: 0
run_dir: unfinished_0.1.0
resume: false
threads: 1
overrides:
- model=impSL
- data=loc_tiny
- episodes=20480
- model.network.width=10
- data.validation_size=50
- data.test_size=40
- logger=none
- run_dir='unfinished_0.1.0'
logger:
  enabled: false
data:
  name: loc_tiny
  names_in_vocabulary: 5
  variables_in_vocabulary: 5
  objects_in_vocabulary: 8
  rooms:
  - 5
  - 6
  people:
  - 2
  - 3
  objects:
  - 0
  - 0
  sentences:
  - 5
  - 6
  variables:
  - 0
  - 2
  depth:
  - 0
  - 2
  depth_shares:
  - 38
  - 42
  - 20
  aliases: false
  paraphrases: false
  variable_skew: -0.93
  crowding:
  - 0.3
  - 0.7
  alias_share: 0.4
  defined_aliases: 0.5
  alias_use: 1.0
  variable_reuse: 0.0
  object_events: 0.45
  object_questions: 0.5
  max_readings: 20000
  train_size: null
  validation_size: 50
  test_size: 40
reward:
  right: 1.0
  wrong: -5.0
  query: -0.05
  curriculum: null
optimizer:
  _target_: qraq.agents.muon.Muon
  lr: 0.01
  matrix_lr: 0.03
  weight_decay: 0.01
trainer:
  accelerator: cpu
  devices: 1
loader_workers: 0
fixed_shapes: false
compile: false
model:
  name: impSL
  static: true
  network:
    _target_: qraq.networks.memory.MemoryNetwork
    attend_over_hops: true
    width: 10
    hops: 4
    times: 24
    spread: 0.5
    pretrain_steps: 20
    shared: true
    confidence: false
  learner:
    _target_: qraq.agents.supervised.Supervised
