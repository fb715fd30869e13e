# @package _global_
episodes: 100_000
batch_size: 256
validate_every: 10_000

model:
  name: averageRL
  static: true  # its shapes follow from the batch's, so trainer=gpu may compile it
  network:
    _target_: average_network.AverageNetwork
    width: 32
  learner:
    _target_: qraq.agents.value.ValueLearner
