defaults:
  - _self_
  - run
  - data: alias
  # Each model names its own reward, optimiser and departures. Later entries win over earlier ones.
  - reward: paper
  - optional tuned/reward: ${reward}_${data}
  - optimizer: muon
  - optional tuned/optimizer: ${optimizer}_${data}
  - departures: null
  - trainer: cpu
  - callbacks: default
  - model: impRL
  - optional tuned: ${model}_${data}
  - method: null  # experiment=paper sets it
  - optional method/departures: ${method}_${departures}
  - experiment: null
  - hparams_search: null
  - debug: null

recipe: default  # a label for reports
init_from: null  # a checkpoint whose weights the run starts from
episodes: ???  # the model sets these three
batch_size: ???
validate_every: ???  # episodes; a run validates at least ten times
early_validations: 0  # so many more, at a half, a quarter, ... of the first interval
growth: 0.0  # the first share of the run, over which training stories grow from short ones; or a list of stages
lr_warm_up: 0.02  # the first share of the run, over which the learning rate rises
lr_decay: 0.6  # the last share of the run, over which the learning rate falls; 0 keeps it constant
patience: null  # stop after this many validations without a new best
also_test: []  # other datasets to test the best checkpoint on

data:
  train_size: null  # fresh problems, unless the dataset or its tuning gives a pool
