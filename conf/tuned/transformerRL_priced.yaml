# @package _global_
episodes: 60_000
growth: 0.5
