# @package _global_
episodes: 4_000_000
