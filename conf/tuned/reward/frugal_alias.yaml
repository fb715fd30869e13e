# @package reward
query: -0.3  # these stories leave much doubt or none, so the agent need not be so sure before it stops
