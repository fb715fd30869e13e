# wandb sweep examples/wandb_sweep.yaml, then run the `wandb agent` command that it prints.
program: train.py
command: ["${env}", "${interpreter}", "${program}", "${args_no_hyphens}"]
method: bayes
run_cap: 30
metric:
  name: val/trajectory_completeness
  goal: maximize
parameters:
  model:
    values: [impRL]
  data:
    values: [alias]
  optimizer.lr:
    distribution: log_uniform_values
    min: 0.002
    max: 0.03
  reward.query:
    values: [-0.5, -1.0, -1.5]
  departures.hindsight:
    values: [1.0, 2.0, 5.0]
