recipe: default
episodes: 12800
budgets:
  loc_tiny: 100000
  loc_names: 100000
  loc: 100000
  par: 60000
  alias: 200000
  loc_long: 200000
  obj: 300000
  loc_deep: 250000
  mixed: 1000000
  other: 500000
tuned: {}
batch_size: 128
validate_every: 50000
lr_decay: 1.0
patience: null
also_test: []
data:
  train_size: null
  name: mixed
  names_in_vocabulary: 20
  variables_in_vocabulary: 20
  objects_in_vocabulary: 8
  rooms:
  - 5
  - 6
  people:
  - 2
  - 6
  objects:
  - 0
  - 3
  sentences:
  - 7
  - 20
  variables:
  - 0
  - 6
  depth:
  - 0
  - 4
  depth_shares:
  - 25
  - 30
  - 25
  - 15
  - 5
  aliases: true
  paraphrases: true
  variable_skew: 0.2
  crowding:
  - 0.6
  - 0.9
  alias_share: 0.4
  defined_aliases: 0.5
  alias_use: 1.0
  variable_reuse: 0.0
  object_events: 0.45
  object_questions: 0.6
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
run_dir: finished_slot
resume: false
threads: 1
overrides:
- logger=none
- data.validation_size=50
- data.test_size=100
- model=slotRL
- data=mixed
- episodes=12800
- model.network.width=6
- model.network.hidden=16
- model.network.sweeps=2
- run_dir='finished_slot'
logger:
  enabled: false
reward:
  right: 1.0
  wrong: -5.0
  query: -0.05
  curriculum: null
optimizer:
  _target_: qraq.agents.muon.Muon
  lr: 0.002
  matrix_lr: 0.008
  weight_decay: 0.1
trainer:
  accelerator: cpu
  devices: 1
loader_workers: 0
fixed_shapes: false
compile: false
model:
  name: slotRL
  static: false
  network:
    _target_: qraq.networks.slot.SlotNetwork
    width: 6
    hidden: 16
    sweeps: 2
  learner:
    _target_: qraq.agents.value.ValueLearner
    exploration: 0.2
    value_weight: 0.2
    focus: 0.5
