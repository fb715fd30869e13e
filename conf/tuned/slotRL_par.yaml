# @package _global_
episodes: 30_000
