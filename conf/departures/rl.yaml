# Where baseRL and impRL depart from the paper's method. docs/agents.md gives the reasons.
canonical_names: true
shared_network: true
confidence: true
exploration: 0.0
query_entropy: [1.0, 0.2]
answer_entropy: [1.5, 0.0]
hindsight: 6.0
