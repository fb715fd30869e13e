# The bundled agent's mixture: every switch on, and looser habits than the other datasets. Fields: docs/datasets.md.
name: broad
names_in_vocabulary: 20
variables_in_vocabulary: 20
objects_in_vocabulary: 8
rooms: [3, 8]
people: [1, 8]
objects: [0, 4]
sentences: [3, 40]
variables: [0, 8]
depth: [0, 6]
depth_shares: [22, 27, 23, 15, 8, 4, 1]
aliases: true
paraphrases: true
variable_skew: 0.0
crowding: [0.0, 0.9]
alias_share: 0.25
defined_aliases: 0.5
alias_use: 0.9
variable_reuse: 0.1
object_events: 0.35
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
max_readings: 2000
train_size: null
validation_size: 5000
test_size: 2000
