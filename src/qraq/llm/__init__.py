"""Language models: prompts, replies, endpoints, demonstrations and trainers."""
