recipe: default
init_from: null
episodes: 10240
batch_size: 256
validate_every: 200000
early_validations: 0
growth: 0.0
lr_warm_up: 0.02
lr_decay: 1.0
patience: null
also_test: []
data:
  train_size: null
  name: loc_deep
  names_in_vocabulary: 20
  variables_in_vocabulary: 20
  objects_in_vocabulary: 8
  rooms:
  - 5
  - 6
  people:
  - 4
  - 8
  objects:
  - 0
  - 0
  sentences:
  - 19
  - 23
  variables:
  - 5
  - 10
  depth:
  - 4
  - 9
  depth_shares:
  - 0
  - 0
  - 0
  - 0
  - 38
  - 30
  - 20
  - 9
  - 2.7
  - 0.3
  aliases: false
  paraphrases: false
  variable_skew: -0.45
  crowding:
  - 0.7
  - 1.0
  alias_share: 0.4
  defined_aliases: 0.5
  alias_use: 1.0
  variable_reuse: 0.0
  object_events: 0.45
  object_questions: 0.5
  least_cost: null
  costs:
  - 1
  closed_variables: 0.0
  swaps: 0.0
  gifts: 0.0
  unsaid_origins: 0.0
  two_variables: 0.0
  bystander_moves: 0.0
  empty_rooms: 0.0
  hiding: null
  easy_in_reverse: 1.0
  feature_share: 1.0
  wordings: 68
  blend: []
  blend_shares: []
  max_readings: 2000
  validation_size: 20
  test_size: 20
seed: 0
run_dir: unfinished
resume: false
threads: 1
trust: []
overrides:
- model=impSL
- data=loc_deep
- departures.supervised_width=4
- episodes=10240
- data.validation_size=20
- data.test_size=20
- logger=none
- run_dir='unfinished'
logger: {}
reward: null
optimizer:
  _target_: qraq.agents.muon.Muon
  lr: 0.01
  matrix_lr: 0.03
  weight_decay: 0.03
departures:
  canonical_names: true
  shared_network: true
  own_order: true
  supervised_width: 4
trainer:
  accelerator: cpu
  devices: 1
loader_workers: 0
fixed_shapes: false
compile: false
callbacks:
  progress:
    _target_: qraq.training.callbacks.progress.Progress
model:
  name: impSL
  static: true
  network:
    _target_: qraq.networks.memory.MemoryNetwork
    attend_over_hops: true
    width: 4
    hops: 4
    times: 24
    spread: 0.5
    pretrain_steps: 20
    costs: true
    canonical_names: true
    shared: true
    confidence: false
  learner:
    _target_: qraq.agents.supervised.Supervised
    own_order: true
