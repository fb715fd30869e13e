# @package _global_
# Train on loc, then test on longer, deeper and paraphrased stories.
defaults:
  - override /data: loc

also_test: [loc_long, loc_deep, par]

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: impSL,impRL,slotSL,slotRL
