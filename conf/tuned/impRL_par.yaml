# @package _global_
episodes: 1_500_000
