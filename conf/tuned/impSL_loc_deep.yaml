# @package _global_
episodes: 2_600_000
batch_size: 256
