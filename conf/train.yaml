defaults:
  - _self_
  - run
  - data: alias
  - reward: paper  # each model names its own
  - optimizer: muon
  - trainer: cpu
  - model: impRL
  - experiment: null

recipe: default  # a label for reports
episodes: ${oc.select:budgets.${data.name},${budgets.other}}
budgets: {}  # episodes for each dataset; the model sets these, and the next three
tuned: {}  # for a dataset, the settings in which it differs from the others
batch_size: ???
validate_every: ???  # episodes; a run validates at least ten times
lr_decay: 0.6  # the last share of the run, over which the learning rate falls; 0 keeps it constant
patience: null  # stop after this many validations without a new best
also_test: []  # other datasets to test the best checkpoint on

data:
  train_size: ${oc.select:tuned.${data.name}.train_size,null}  # unless the dataset gives one

# Where we depart from the paper's method. experiment=paper turns them all off; see docs/agents.md.
departures:
  shared_network: true
  confidence: true
  exploration: 0.0
  query_entropy: ${oc.select:tuned.${data.name}.query_entropy,${oc.create:[1.0,0.2]}}
  answer_entropy: ${oc.select:tuned.${data.name}.answer_entropy,${oc.create:[1.5,0.0]}}
  hindsight: ${oc.select:tuned.${data.name}.hindsight,6.0}
  own_order: true
  supervised_width: 100
