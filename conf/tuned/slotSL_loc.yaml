# @package _global_
episodes: 40_000
