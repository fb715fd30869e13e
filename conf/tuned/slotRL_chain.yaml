# @package _global_
episodes: 500_000
growth: 0.25
