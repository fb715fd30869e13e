# @package _global_
trainer:  # arguments of Lightning's Trainer
  accelerator: cpu
  devices: 1
loader_workers: 0
fixed_shapes: false
compile: false
