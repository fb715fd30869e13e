"""Plain modules from words to scores. They never see a label."""
