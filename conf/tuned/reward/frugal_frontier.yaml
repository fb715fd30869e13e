# @package reward
query: -0.03
