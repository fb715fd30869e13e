defaults:
  - _self_
  - run
  - data: null  # by default, the dataset that the checkpoint was trained on; alias for other agents

checkpoint: null
agent: null  # oracle, ask_everything, never_ask, random, pretrained or llm
problems: null  # a problem file, in place of data
split: test
limit: null  # play only the first so many problems

llm:
  base_url: null
  model: null
  key_variable: OPENAI_API_KEY  # the environment variable that holds the key
  concurrency: 8
  timeout: 120
  max_retries: 4
  request: {}  # further fields of each request, such as +llm.request.temperature=0
