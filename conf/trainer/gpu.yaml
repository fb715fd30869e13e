# @package _global_
defaults:
  - cpu
trainer:
  accelerator: gpu
loader_workers: 4
# Finished episodes stay in the batch, so that a whole step can be one CUDA graph.
fixed_shapes: ${model.static}
compile: ${model.static}
