"""Playing problems and scoring the result."""
