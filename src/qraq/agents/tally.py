"""What an agent logs: its decisions and seconds, its figures between validations, and its test."""

import time
from typing import Any

import torch
from pytorch_lightning import Trainer
from torch import Tensor

from qraq.episodes.metrics import METRICS


class Tally:
    """Calling ``self.log`` at each step would do, but a resumed run would lose half a round's figures."""

    def __init__(self) -> None:
        self.state: dict[str, Any] = {"decisions": 0, "seconds": 0.0, "waiting_seconds": 0.0, "sums": {}}
        self.state |= {"steps_summed": 0, "round_began": (0, 0.0)}
        self._pending: list[Tensor] = []  # left on the device, so that no step waits for it
        self._counted_until = self._idle_since = 0.0

    def start(self) -> None:
        self._counted_until = self._counted_until or time.perf_counter()

    def wait(self) -> None:
        self._idle_since = time.perf_counter()

    def work(self) -> None:
        self.state["waiting_seconds"] += self._idle_since and time.perf_counter() - self._idle_since

    def add(self, figures: dict[str, Tensor]) -> None:
        self._names = list(figures)
        self._pending.append(torch.stack(list(figures.values())).detach())
        self.wait()

    def catch_up(self, trainer: Trainer) -> None:
        """Bring ``state`` up to date. Every rank must call this together."""
        state, now = self.state, time.perf_counter()
        state["seconds"] += self._counted_until and now - self._counted_until
        self._counted_until = now
        if self._pending:
            rows = trainer.strategy.reduce(torch.stack(self._pending), reduce_op="sum").cpu().double()
            sums = dict(zip(self._names, rows.sum(0).tolist(), strict=True))
            state["decisions"] += int(sums.pop("decisions"))
            state["steps_summed"] += len(self._pending)
            ranks, self._pending = trainer.world_size, []
            state["sums"] = {name: state["sums"].get(name, 0) + each / ranks for name, each in sums.items()}

    def close_round(self, trainer: Trainer) -> tuple[dict[str, float], dict[str, float]]:
        """The counters, and each figure's mean since the last call."""
        self.catch_up(trainer)
        state = self.state
        now, before = (state["decisions"], state["seconds"]), state["round_began"]
        rate = (now[0] - before[0]) / (now[1] - before[1] or 1)
        means = {name: total / state["steps_summed"] for name, total in state["sums"].items()}
        state |= {"sums": {}, "steps_summed": 0, "round_began": now}
        return {"decisions": now[0], "seconds": now[1], "decisions_per_second": rate}, means


def headlines(metrics: dict[str, Any], section: str = "test") -> dict[str, float]:
    """A test's figures under the names that loggers get."""
    names = (*METRICS, "efficiency", "mean_queries", "mean_cost")
    figures = {f"{section}/{name}": metrics[name] for name in names if metrics.get(name) is not None}
    for kind in ("verdicts", "endings"):
        figures |= {f"{section}_{kind}/{name}": count for name, count in metrics.get(kind, {}).items()}
    return figures
