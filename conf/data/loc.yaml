# Location stories of middling length. Fields: docs/datasets.md.
name: loc
names_in_vocabulary: 10
variables_in_vocabulary: 10
objects_in_vocabulary: 8
rooms: [5, 6]
people: [3, 4]
objects: [0, 0]
sentences: [7, 10]
variables: [0, 2]
depth: [0, 2]
depth_shares: [56, 32, 12]
aliases: false
paraphrases: false
variable_skew: 1.51
crowding: [0.3, 0.7]
alias_share: 0.4
defined_aliases: 0.5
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
