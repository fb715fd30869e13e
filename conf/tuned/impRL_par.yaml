# @package _global_
episodes: 500_000
