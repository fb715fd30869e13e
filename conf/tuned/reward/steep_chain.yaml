# @package reward
query: -0.3  # at -1.1, a guess would cost less than settling the answer
curriculum:
  max_share: 0.25
