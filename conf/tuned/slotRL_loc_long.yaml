# @package _global_
episodes: 120_000
