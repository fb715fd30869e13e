# @package _global_
# From the published method to our default, one departure at a time (conf/ladder), with equal budgets.
recipe: ablation
episodes: 2_000_000
validate_every: 200_000

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: loc_tiny,alias
      +ladder: glob(*)
