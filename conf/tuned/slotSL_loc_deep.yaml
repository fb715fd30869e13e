# @package _global_
growth: 0.1
