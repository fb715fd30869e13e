defaults:
  - loc
name: crowd
people: [5, 6]
sentences: [10, 14]
