# Every run also has those that keep its checkpoints, curves, curriculum and patience: see RunCallbacks.
progress:
  _target_: qraq.training.callbacks.progress.Progress
