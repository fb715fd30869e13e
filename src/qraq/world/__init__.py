"""What each sentence requires and changes, and so a story's readings."""
