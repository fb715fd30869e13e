# @package reward
query: -0.02
