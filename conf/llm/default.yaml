# How agent=llm plays: docs/language_models.md.
model: null  # its name at the server; with no server, a Hugging Face name or folder
prompt: full  # full, short, or the file of your own template
shots: 0  # worked examples from the training split
samples: 1  # episodes for each problem
concurrency: 8  # dialogues at a time, which for a local model is the batch size
request: {}  # further fields of each request, such as +llm.request.temperature=0

base_url: null  # an OpenAI-compatible server
key_variable: null  # the environment variable with its key; OPENAI_API_KEY for OpenAI's own server only
timeout: 120
max_retries: 4

device: null  # for a local model; by default an accelerator if there is one
