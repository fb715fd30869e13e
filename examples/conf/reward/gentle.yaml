right: 1.0
wrong: -2.0
query: -0.1
curriculum: null
