# @package _global_
episodes: 500_000
batch_size: 256
growth: 0.3
