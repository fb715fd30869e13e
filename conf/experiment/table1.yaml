# @package _global_
# The default half of the results table. Each cell's episodes are under `budgets` in its model's config.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: baseSL,impSL,baseRL,impRL,slotSL,slotRL
      data: loc_tiny,loc_names,loc,loc_long,loc_deep,obj,alias,par
