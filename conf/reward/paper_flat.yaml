# The published rewards, with no curriculum.
right: 1.0
wrong: -5.0
query: -0.05
curriculum: null
