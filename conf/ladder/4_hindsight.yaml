# @package _global_
defaults:
  - 3_shared_network

departures:
  hindsight: ${oc.select:tuned.${data.name}.hindsight,6.0}
