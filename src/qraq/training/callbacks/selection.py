"""Keeping the best and last states, and stopping when no better one comes after the warm phase."""

from pathlib import Path
from typing import Any

import pytorch_lightning as pl
from pytorch_lightning.callbacks import EarlyStopping, ModelCheckpoint


class BestCheckpoint(ModelCheckpoint):
    """Lightning's would keep a warm state, prefer the earlier of two equals, and forget in a moved folder."""

    state_key = "BestCheckpoint"

    def __init__(self, folder: Path, monitor: str) -> None:
        super().__init__(folder, "best", monitor, mode="max", enable_version_counter=False)
        self.row: dict[str, Any] = {}  # the validation of the state that is kept

    def check_monitor_top_k(self, trainer: Any, current: Any = None) -> bool:
        row, name = trainer.lightning_module.row, str(self.monitor)
        # Until the switch, the latest state stands in.
        if not self.row.get("switched") or row[name] >= self.row[name]:
            self.row = row
        return self.row is row

    def state_dict(self) -> dict[str, Any]:
        return self.row

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.row = state_dict


class LastCheckpoint(ModelCheckpoint):
    """Lightning's, with no state to clash with a user's own or to tie the run to one place."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "last", enable_version_counter=False)

    def state_dict(self) -> dict[str, Any]:
        return {}


class Patience(EarlyStopping):
    """Lightning's, but for the warm phase and the early validations."""

    state_key = "Patience"

    def on_train_epoch_end(self, trainer: pl.Trainer, agent: Any) -> None:
        if not agent.warm and agent.step >= agent.data.schedule.round_length:
            super().on_train_epoch_end(trainer, agent)
