# @package _global_
episodes: 60_000
