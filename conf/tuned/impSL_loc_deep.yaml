# @package _global_
episodes: 1_500_000
batch_size: 256
