tensorboard:  # needs the tensorboard extra
  _target_: pytorch_lightning.loggers.TensorBoardLogger
  name: tensorboard
  version: ""  # so that a resumed run goes on in the same place
  default_hp_metric: false
  flush_secs: 1
