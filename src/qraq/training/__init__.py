"""Putting a run together: data, callbacks, checkpoints and logs."""
