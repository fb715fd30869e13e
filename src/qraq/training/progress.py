"""The progress bar, or a line for each validation when the output is a file."""

from typing import Any

import pytorch_lightning as pl
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from qraq.training.history import History


class ProgressReport(pl.Callback):
    def __init__(self, title: str, history: History) -> None:
        self.history, self.console = history, Console(stderr=True, markup=False, highlight=False)
        self.bar = Progress(
            BarColumn(bar_width=15),
            TimeRemainingColumn(),
            TextColumn("{task.fields[status]}"),
            console=self.console,
            refresh_per_second=2,
            disable=not self.console.is_terminal,
        )
        self.title, self.task = title, self.bar.add_task(title, total=history.schedule.steps, status="")

    def _status(self, step: int) -> str:
        schedule, rows = self.history.schedule, self.history.rows
        completeness = f"{rows[-1]['val/trajectory_completeness']:.1%}" if rows else "-"
        episodes = schedule.all_episodes_by(step)
        return (
            f"{episodes:,} episodes, {self.history.curriculum.phase} reward, val completeness {completeness}"
        )

    def on_train_start(self, trainer: pl.Trainer, agent: Any) -> None:
        self.bar.start()

    def on_train_batch_start(self, trainer: pl.Trainer, agent: Any, *_: Any) -> None:
        if agent.step % 20 == 0:
            self.bar.update(self.task, completed=agent.step, status=self._status(agent.step))

    def on_validation_end(self, trainer: pl.Trainer, agent: Any) -> None:
        self.bar.update(self.task, completed=agent.step, status=self._status(agent.step))
        if self.bar.disable:
            self.console.print(f"{self.title}: {self._status(agent.step)}", soft_wrap=True)

    def on_train_end(self, *_: Any) -> None:
        self.bar.stop()

    def on_exception(self, *_: Any) -> None:
        self.bar.stop()
