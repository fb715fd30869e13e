# @package _global_
episodes: 250_000
