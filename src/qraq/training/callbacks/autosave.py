"""Saving between validations: on the clock, and before obeying Ctrl-C or SIGTERM."""

import math
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

import pytorch_lightning as pl

from qraq.errors import QraqError
from qraq.runs.folder import scheduler_job

SAVE_EVERY_SECONDS = 30
_RANKS_CONFER_EVERY = 10  # steps


class Autosave(pl.Callback):
    """It must come first, to save between two steps: ModelCheckpoint's clock saves before the agent's
    ``on_train_batch_end``, and Lightning answers SIGTERM with no save and status 0.
    """

    def __init__(self, last: Path) -> None:
        self.last, self._scheduled = last, scheduler_job() is not None
        numbers = [signal.SIGINT, signal.SIGTERM, *([signal.SIGUSR2] if self._scheduled else [])]
        in_main_thread = threading.current_thread() is threading.main_thread()
        self._handlers: dict[int, Any] = {n: signal.getsignal(n) for n in numbers if in_main_thread}
        self._received: list[int] = []

    def on_train_start(self, *_: Any) -> None:
        self._saved_at = time.monotonic()
        for number in self._handlers:  # Lightning puts the earlier handlers back when it ends
            signal.signal(number, lambda number, _: self._received.append(number))

    def on_train_batch_start(self, trainer: pl.Trainer, agent: Any, *_: Any) -> None:
        due = bool(self._received) or time.monotonic() - self._saved_at > SAVE_EVERY_SECONDS
        if trainer.world_size > 1:
            confer = agent.step % _RANKS_CONFER_EVERY == 0
            due = confer and trainer.strategy.reduce_boolean_decision(due, all=False)
        if due and not trainer.is_last_batch:  # after which comes a validation, and so a save
            trainer.save_checkpoint(self.last, weights_only=False)
            self._obey(trainer)

    def _obey(self, trainer: pl.Trainer, *_: Any) -> None:
        while self._received:
            number = self._received.pop(0)
            if not trainer.is_global_zero:
                continue  # rank 0 ends the others
            if self._scheduled and number != signal.SIGINT:
                self._handlers[number](number, None)  # submitit's own handlers decide whether to requeue
                continue
            print(
                f"Stopped by {signal.Signals(number).name}. The run is saved in {self.last.parents[1]}. "
                "To continue, repeat the command with resume=true.",
                file=sys.stderr,
            )
            raise SystemExit(128 + number)

    on_train_epoch_start = on_train_end = _obey  # type: ignore[assignment]

    def on_save_checkpoint(self, trainer: pl.Trainer, agent: Any, checkpoint: dict[str, Any]) -> None:
        finite = math.isfinite(agent.row.get("train/loss", 0))
        if not (finite and all(weights.isfinite().all() for weights in agent.parameters())):
            kept = f"{self.last} is the last good state" if self.last.exists() else "nothing was saved"
            raise QraqError(
                f"The loss became NaN or infinite by step {agent.step}; {kept}. Try a lower learning rate."
            )
        checkpoint["stopped"], self._saved_at = trainer.should_stop, time.monotonic()
        batches = checkpoint["loops"]["fit_loop"]["epoch_loop.batch_progress"]
        for count in (batches["total"], batches["current"]):
            count["ready"] = count["started"]  # the batch in hand will be fetched again

    def on_load_checkpoint(self, trainer: pl.Trainer, agent: Any, checkpoint: dict[str, Any]) -> None:
        trainer.should_stop = checkpoint["stopped"]  # or a run killed in its test would train on
