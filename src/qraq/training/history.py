"""A run's learning curves and counters."""

import csv
import io
import time
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from torch import Tensor

from qraq.episodes.metrics import METRICS
from qraq.saving import save
from qraq.training.callback import Remembering
from qraq.training.curriculum import TRUE, Curriculum
from qraq.training.data import Schedule


class History(Remembering):
    """Adds a row at each validation. Sums stay on the device in between, so that no step waits for it."""

    remembered = ("rows", "decisions", "seconds", "waiting_seconds", "sums", "steps_summed")

    def __init__(self, schedule: Schedule, curriculum: Curriculum, folder: Path, started: float) -> None:
        self.schedule, self.curriculum, self.folder = schedule, curriculum, folder
        self.rows: list[dict[str, Any]] = []
        self.decisions = self.steps_summed = 0
        self.seconds = self.waiting_seconds = 0.0
        self.sums: dict[str, float] = {}
        self._pending: Tensor | None = None
        self._names: list[str] = []
        self._counted_until = self._batch_ended = started

    def on_train_epoch_start(self, *_: Any) -> None:
        self._batch_ended = time.perf_counter()

    def on_train_batch_start(self, *_: Any) -> None:
        self.waiting_seconds += time.perf_counter() - self._batch_ended

    def on_train_batch_end(self, trainer: pl.Trainer, agent: Any, outputs: Any, *_: Any) -> None:
        figures = {"loss": outputs["loss"], **outputs["figures"]}
        values = torch.stack(list(figures.values())).double()
        self._pending = values if self._pending is None else self._pending.add_(values)
        self._names = list(figures)
        self.steps_summed += 1
        self._batch_ended = time.perf_counter()

    def catch_up(self, trainer: pl.Trainer) -> None:
        """Bring the counters up to date. Every rank must call this together."""
        now = time.perf_counter()
        self.seconds, self._counted_until = self.seconds + now - self._counted_until, now
        if self._pending is not None:
            totals = dict(
                zip(
                    self._names, trainer.strategy.reduce(self._pending, reduce_op="sum").tolist(), strict=True
                )
            )
            self.decisions += int(totals.pop("decisions"))
            self.sums = {
                name: self.sums.get(name, 0) + total / trainer.world_size for name, total in totals.items()
            }
            self._pending = None

    def on_validation_end(self, trainer: pl.Trainer, agent: Any) -> None:
        self.catch_up(trainer)
        before = self.rows[-1] if self.rows else {"decisions": 0, "seconds": 0.0}
        validation = agent.validation
        by_depth = validation["by_depth"].items()
        self.rows.append(
            {
                "episodes": self.schedule.all_episodes_by(agent.step),
                "decisions": self.decisions,
                "seconds": self.seconds,
                "decisions_per_second": (self.decisions - before["decisions"])
                / (self.seconds - before["seconds"]),
                "query_reward": round(float(agent.query_reward), 6),
                "switched": int(self.curriculum.phase == TRUE),
                **{f"train/{name}": total / self.steps_summed for name, total in self.sums.items()},
                **{f"val/{name}": validation[name] for name in (*METRICS, "return", "mean_queries")},
                **{
                    f"val_completeness/depth_{depth}": part["trajectory_completeness"]
                    for depth, part in by_depth
                },
            }
        )
        self.sums, self.steps_summed = {}, 0
        if trainer.is_global_zero:
            text = io.StringIO()
            writer = csv.DictWriter(text, list(self.rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(self.rows)
            save(self.folder / "curves.csv", text.getvalue())
