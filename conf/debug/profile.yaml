# @package _global_
# A short run that writes where its time went to fit-profile.txt. For each function: trainer.profiler=advanced.
defaults:
  - override /logger: none

recipe: debug
episodes: 20_000

data:
  validation_size: 200
  test_size: 50

trainer:
  profiler: simple
