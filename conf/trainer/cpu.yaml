# @package _global_
trainer:  # arguments of Lightning's Trainer
  accelerator: cpu
  devices: 1
  precision: 32-true
loader_workers: 0
fixed_shapes: false
compile: false
