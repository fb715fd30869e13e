# @package _global_
# The default half of the results table. A cell's episodes are in its model's config, or under conf/tuned.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: baseSL,impSL,baseRL,impRL,slotSL,slotRL
      data: loc_tiny,loc_names,loc,loc_long,loc_deep,obj,alias,par
