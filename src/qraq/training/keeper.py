"""When a run saves, and when it stops."""

import math
import time
from pathlib import Path
from typing import Any

import pytorch_lightning as pl

from qraq.errors import QraqError
from qraq.training.callback import Remembering
from qraq.training.curriculum import TRUE
from qraq.training.history import History
from qraq.training.interruption import Interruption

SAVE_EVERY_SECONDS = 30
_RANKS_CONFER_EVERY = 10  # steps


class Keeper(Remembering):
    """Keeps ``last.ckpt`` and ``best.ckpt``, and stops at the last step or when ``patience`` runs out.

    Best means highest validation completeness, which means the same before and after the reward switch.
    """

    remembered = ("best", "best_episodes", "best_since_switch", "stale", "finished")

    def __init__(
        self,
        folder: Path,
        header: dict[str, Any],
        history: History,
        interruption: Interruption,
        patience: int | None,
    ) -> None:
        self.folder, self.header, self.history, self.interruption = folder, header, history, interruption
        self.patience = patience or math.inf
        self.best = self.best_since_switch = -1.0
        self.best_episodes = self.stale = 0
        self.finished = False
        self._saved_at = time.monotonic()

    def on_train_start(self, *_: Any) -> None:
        self.interruption.listen()  # Lightning has just set a handler that would exit with status 0

    def on_train_batch_start(self, trainer: pl.Trainer, agent: Any, *_: Any) -> None:
        due = bool(self.interruption.received) or time.monotonic() - self._saved_at > SAVE_EVERY_SECONDS
        if trainer.world_size > 1:
            due = agent.step % _RANKS_CONFER_EVERY == 0 and trainer.strategy.reduce_boolean_decision(
                due, all=False
            )
        if due:
            self._save(trainer, agent, "last")
            self.interruption.obey()

    def on_validation_end(self, trainer: pl.Trainer, agent: Any) -> None:
        completeness = agent.validation["trajectory_completeness"]
        if self.history.curriculum.phase == TRUE:
            self.stale = 0 if completeness > self.best_since_switch else self.stale + 1
            self.best_since_switch = max(self.best_since_switch, completeness)
        trainer.should_stop = self.finished = agent.step >= agent.plan.steps or self.stale >= self.patience
        if completeness >= self.best:
            self.best, self.best_episodes = completeness, self.history.rows[-1]["episodes"]
            self._save(trainer, agent, "best")
        self._save(trainer, agent, "last")

    def on_save_checkpoint(self, trainer: pl.Trainer, agent: Any, checkpoint: dict[str, Any]) -> None:
        checkpoint["qraq"] = self.header
        # The agent's step alone says where the run is. Lightning's counters are exact only between epochs.
        del checkpoint["loops"]

    def _save(self, trainer: pl.Trainer, agent: Any, name: str) -> None:
        self.history.catch_up(trainer)
        latest = self.history.rows[-1]["train/loss"] if self.history.rows else 0
        finite = math.isfinite(latest + self.history.sums.get("loss", 0))
        if not (finite and all(weights.isfinite().all() for weights in agent.parameters())):
            last = self.folder / "last.ckpt"
            kept = f"{last} is the last good state" if last.exists() else "nothing was saved"
            raise QraqError(
                f"The loss became NaN or infinite by step {agent.step}; {kept}. Try a lower learning rate."
            )
        trainer.save_checkpoint(self.folder / f"{name}.ckpt", weights_only=False)
        self._saved_at = time.monotonic()
