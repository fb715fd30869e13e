"""One progress bar for the whole run, where Lightning has one an epoch. A file gets a line a validation."""

from typing import Any

import pytorch_lightning as pl
from rich import progress
from rich.console import Console

from qraq.runs.tracking import title


class Progress(pl.Callback):
    def on_train_start(self, trainer: pl.Trainer, agent: Any) -> None:
        console = Console(stderr=True, markup=False, highlight=False, quiet=not trainer.is_global_zero)
        columns = progress.BarColumn(15), progress.TimeRemainingColumn(), "{task.description}"
        self.bar = progress.Progress(
            *columns, console=console, refresh_per_second=2, disable=not console.is_terminal
        )
        self.task = self.bar.add_task("", total=agent.plan.steps)
        self.bar.start()

    def _show(self, agent: Any) -> str:
        completeness = f"{agent.row['val/trajectory_completeness']:.1%}" if agent.row else "-"
        status = f"{agent.data.schedule.all_episodes_by(agent.step):,} episodes, "
        status += "warm reward, " * agent.warm + f"val completeness {completeness}"
        self.bar.update(self.task, completed=agent.step, description=status)
        return status

    def on_train_batch_start(self, trainer: pl.Trainer, agent: Any, *_: Any) -> None:
        if agent.step % 20 == 0:
            self._show(agent)

    def on_validation_end(self, trainer: pl.Trainer, agent: Any) -> None:
        status = self._show(agent)
        if self.bar.disable:
            self.bar.console.print(f"{title(agent.plan.config)}: {status}", soft_wrap=True)

    def on_train_end(self, *_: Any) -> None:
        if hasattr(self, "bar"):
            self.bar.stop()

    on_exception = on_train_end  # type: ignore[assignment]
