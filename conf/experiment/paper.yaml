# @package _global_
# The method as published (conf/method), with every departure off.
defaults:
  - override /method: published
