defaults:
  - _self_
  - run
  - llm: default
  - data: null  # by default, the dataset that the checkpoint was trained on; alias for other agents

checkpoint: null
agent: null  # pretrained, llm, optimal, follow, oracle, ask_everything, never_ask or random
problems: null  # a story, problem or bAbI file, in place of data
split: test
limit: null  # play only the first so many problems
