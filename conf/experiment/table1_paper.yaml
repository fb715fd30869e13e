# @package _global_
# The other half: the paper's four models, as published.
defaults:
  - paper

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: baseSL,impSL,baseRL,impRL
      data: loc_tiny,loc_names,loc,loc_long,loc_deep,obj,alias,par
