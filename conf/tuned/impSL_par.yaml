# @package _global_
episodes: 1_000_000
