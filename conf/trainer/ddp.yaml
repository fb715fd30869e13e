# @package _global_
# The ranks share out each batch. For GPUs, add trainer.accelerator=gpu.
defaults:
  - cpu
trainer:
  devices: 2
