# @package _global_
episodes: 200_000
