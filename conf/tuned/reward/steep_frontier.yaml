# @package reward
query: -0.08  # at -1.1, a guess would cost less than settling the answer
curriculum:
  query: 0.02
  max_share: 0.25
