# @package _global_
# What is hard in frontier is its many variables, so they come before its length does.
growth:
  - {until: 0.08, sentences: [12, 18], variables: [0, 3], least_cost: [1, 70]}
  - {until: 0.2, sentences: [12, 16], variables: [3, 6], least_cost: [1, 70]}
  - {until: 0.45, sentences: [16, 22], variables: [6, 9], least_cost: [4, 70]}
  - {until: 0.94, sentences: [22, 28]}
