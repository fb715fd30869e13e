# @package _global_
# The part of the results table that is beyond the paper's datasets.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model: slotSL,slotRL,impSL,impRL,impPPO,transformerRL
      data: priced,chain,frontier
