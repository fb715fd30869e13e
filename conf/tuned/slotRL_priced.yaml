# @package _global_
episodes: 600_000
growth: 0.1
