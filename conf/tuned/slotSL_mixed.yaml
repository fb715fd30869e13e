# @package _global_
episodes: 1_400_000
