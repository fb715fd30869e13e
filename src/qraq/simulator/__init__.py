"""Drawing problems that fit a dataset."""
