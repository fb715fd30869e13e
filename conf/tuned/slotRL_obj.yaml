# @package _global_
episodes: 300_000
