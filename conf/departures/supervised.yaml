# Where baseSL and impSL depart from the paper's method. docs/agents.md gives the reasons.
canonical_names: true
shared_network: true
own_order: true
supervised_width: 100
