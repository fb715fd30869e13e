# @package _global_
episodes: 600_000
