"""Keeping ``curves.csv``. Lightning's CSVLogger starts a new file on resuming, and writes partial rows."""

from typing import Any

import pytorch_lightning as pl

from qraq.runs.curves import write_curves


class Curves(pl.Callback):
    def __init__(self) -> None:
        self.rows: list[dict[str, Any]] = []

    def on_validation_end(self, trainer: pl.Trainer, agent: Any) -> None:
        self.rows.append(agent.row)
        if trainer.is_global_zero:
            write_curves(trainer.default_root_dir, self.rows)

    def state_dict(self) -> dict[str, Any]:
        return {"rows": self.rows}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.rows = state_dict["rows"]
