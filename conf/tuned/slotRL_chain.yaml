# @package _global_
episodes: 300_000
growth: 0.3
