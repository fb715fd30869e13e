csv:  # csv/version_N/metrics.csv in the run's folder, with a version for each time that it is started
  _target_: pytorch_lightning.loggers.CSVLogger
  name: csv
