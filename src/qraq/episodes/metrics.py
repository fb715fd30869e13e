"""The four metrics, pooled over episodes."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

METRICS = ("answer_accuracy", "trajectory_accuracy", "trajectory_completeness", "query_accuracy")
_Z_95 = 1.959964


class Outcome(NamedTuple):
    """How one episode went, or with an array in each field, how many did."""

    correct: Any
    settled: Any
    queries: Any
    good_queries: Any
    depth: Any

    @classmethod
    def join(cls, parts: Iterable["Outcome"]) -> "Outcome":
        return cls(*(np.hstack(column) for column in zip(*parts, strict=True)))

    @property
    def accurate(self) -> Any:
        return self.correct & (self.good_queries == self.queries)

    @property
    def complete(self) -> Any:
        return self.accurate & self.settled


def wilson_interval(share: float, trials: float) -> list[float]:
    spread = _Z_95**2 / trials
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return [
        max(0.0, (share + spread / 2 - half) / (1 + spread)),
        min(1.0, (share + spread / 2 + half) / (1 + spread)),
    ]


def _pooled(hits: NDArray, trials: NDArray) -> tuple[float | None, list[float] | None]:
    """A share and its 95% interval, given each episode's counts.

    An episode's queries are not independent, so the interval uses the number of independent trials
    that would give the variance seen between episodes.
    """
    total = int(trials.sum())
    if not total:
        return None, None
    share = int(hits.sum()) / total
    variance = float(((hits - share * trials) ** 2).sum()) / total**2
    independent = share * (1 - share) / variance if variance else int((trials > 0).sum())
    return share, wilson_interval(share, min(independent, total))


def _summarise(outcomes: Outcome) -> dict[str, Any]:
    ones = np.ones(len(outcomes.depth))
    counts = [(hits, ones) for hits in (outcomes.correct, outcomes.accurate, outcomes.complete)]
    counts.append((outcomes.good_queries, outcomes.queries))
    pooled = {name: _pooled(*pair) for name, pair in zip(METRICS, counts, strict=True)}
    return {name: share for name, (share, _) in pooled.items()} | {
        "mean_queries": float(outcomes.queries.mean()),
        "problems": len(ones),
        "intervals": {name: interval for name, (_, interval) in pooled.items()},
    }


def summarise(parts: Iterable[Outcome]) -> dict[str, Any]:
    """The contents of ``metrics.json``."""
    outcomes = Outcome.join(parts)
    by_depth = {
        str(depth): _summarise(Outcome._make(column[outcomes.depth == depth] for column in outcomes))
        for depth in np.unique(outcomes.depth)
    }
    return _summarise(outcomes) | {"by_depth": by_depth}
