# @package _global_
defaults:
  - 5_confidence
  - override /optimizer: muon

batch_size: ${oc.select:tuned.${data.name}.batch_size,1024}
