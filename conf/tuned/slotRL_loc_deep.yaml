# @package _global_
episodes: 800_000
growth: 0.05
