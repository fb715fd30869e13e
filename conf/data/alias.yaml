# Some people go by a variable, which the story may or may not define. Fields: docs/datasets.md.
name: alias
names_in_vocabulary: 20
variables_in_vocabulary: 20
objects_in_vocabulary: 8
rooms: [5, 6]
people: [3, 4]
objects: [0, 0]
sentences: [10, 12]
variables: [0, 5]
depth: [0, 5]
depth_shares: [36, 31, 25, 6.5, 1.4, 0.1]
aliases: true
paraphrases: false
variable_skew: 0.09
crowding: [0.6, 0.9]
alias_share: 0.4
defined_aliases: 0.55
alias_use: 1.0
variable_reuse: 0.0
object_events: 0.45
object_questions: 0.5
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
