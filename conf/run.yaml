# What training and evaluation share.
defaults:
  - _self_
  - logger: wandb
  - override /hydra/job_logging: none

seed: 0
run_dir: null  # by default a new folder under runs/
resume: false
threads: 1
trust: []  # modules outside qraq that a checkpoint may import, such as that of your own network
overrides: []  # filled in from the command line, so that reports can tell a changed run from a stock one

# qraq claims a run's folder itself, so Hydra must write nothing there.
hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${run_dir}
    subdir: .
