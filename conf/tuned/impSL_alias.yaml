# @package _global_
episodes: 5_000_000
