# Objects, aliases and paraphrases together. Fields: docs/datasets.md.
name: mixed
names_in_vocabulary: 20
variables_in_vocabulary: 20
objects_in_vocabulary: 8
rooms: [5, 6]
people: [2, 6]
objects: [0, 3]
sentences: [7, 20]
variables: [0, 6]
depth: [0, 4]
depth_shares: [25, 30, 25, 15, 5]
aliases: true
paraphrases: true
variable_skew: 0.2
crowding: [0.6, 0.9]
alias_share: 0.4
defined_aliases: 0.5
alias_use: 1.0
variable_reuse: 0.0
object_events: 0.45
object_questions: 0.6
least_cost: null
costs: [1]
closed_variables: 0.0
swaps: 0.0
gifts: 0.0
unsaid_origins: 0.0
two_variables: 0.0
bystander_moves: 0.0
empty_rooms: 0.0
hiding: null
easy_in_reverse: 1.0
feature_share: 1.0
wordings: 68
blend: []
blend_shares: []
max_readings: 20000
train_size: null
validation_size: 5000
test_size: 2000
