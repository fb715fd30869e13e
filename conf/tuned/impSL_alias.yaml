# @package _global_
episodes: 2_000_000
