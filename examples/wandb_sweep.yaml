# wandb sweep examples/wandb_sweep.yaml, then run the `wandb agent` command that it prints.
program: train.py
command: ["${env}", "${interpreter}", "${program}", model=impRL, data=alias, "${args_no_hyphens}"]
method: bayes
run_cap: 30
metric:
  name: val/return  # the run's own objective, so that no label steers a search for an RL agent
  goal: maximize
parameters:
  optimizer.lr:
    distribution: log_uniform_values
    min: 0.002
    max: 0.03
  departures.hindsight:
    values: [1.0, 2.0, 5.0]
