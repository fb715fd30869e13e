# @package _global_
episodes: 100_000
