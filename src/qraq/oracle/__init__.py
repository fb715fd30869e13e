"""The exact oracle: readings, relevance, explanations and query graphs."""
