"""Playing a move at a time: Gymnasium and the terminal game."""
