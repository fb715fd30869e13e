# @package _global_
# Every stage of a run, in seconds.
defaults:
  - override /logger: none

recipe: debug
episodes: 320
batch_size: 32

data:
  validation_size: 50
  test_size: 50
