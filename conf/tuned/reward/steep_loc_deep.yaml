# @package reward
query: -0.3  # at -1.1, five queries would cost more than a guess
curriculum:
  max_share: 0.25  # an agent that has not learned to answer by then stops asking
