# @package _global_
# Searches Muon's settings for the best validation objective. Needs the optuna extra.
defaults:
  - override /hydra/sweeper: optuna

recipe: search

hydra:
  mode: MULTIRUN
  sweep:
    subdir: trial_${hydra.job.num}  # two trials may draw the same values
  sweeper:
    direction: maximize
    n_trials: 20
    n_jobs: 1
    max_failure_rate: 1.0  # a trial that diverges is only a bad one
    sampler:
      seed: 0  # so that resume=true draws the finished trials again, and skips them
      n_startup_trials: 6
    params:
      optimizer.lr: tag(log, interval(0.0005, 0.03))
      optimizer.matrix_lr: tag(log, interval(0.002, 0.06))
      optimizer.weight_decay: tag(log, interval(0.005, 0.2))
