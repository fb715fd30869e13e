# @package _global_
episodes: 350_000
growth: 0.15
