"""The paper's four metrics and efficiency, pooled over episodes."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.oracle.verdicts import ENDINGS, VERDICTS

if TYPE_CHECKING:  # reports import this module, and need no numba
    from qraq.episodes.single import SingleEpisode, Trajectory

METRICS = ("answer_accuracy", "trajectory_accuracy", "trajectory_completeness", "query_accuracy")
_Z_95 = 1.959964


class Outcome(NamedTuple):
    """How one episode went, or with an array in each field, how many did."""

    correct: Any
    settled: Any
    queries: Any
    good_queries: Any
    depth: Any
    cost: Any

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


def _pooled(hits: NDArray, trials: NDArray, samples: int) -> tuple[float | None, list[float] | None]:
    """A share and its 95% interval, given each episode's counts. Each problem has ``samples`` episodes.

    Neither an episode's queries nor a problem's samples are independent, so the interval uses the number
    of independent trials that would give the variance seen between problems.
    """
    whole = hits.dtype.kind != "f"
    hits, trials = (counts.reshape(-1, samples).sum(1) for counts in (hits, trials))
    total = int(trials.sum())
    if not total:
        return None, None
    share = float(hits.sum()) / total
    variance = float(((hits - share * trials) ** 2).sum()) / total**2
    independent = share * (1 - share) / variance if variance > 1e-24 else int((trials > 0).sum())
    # Scores between 0 and 1 vary less than hits and misses do, and so may be worth more than a trial each.
    return share, wilson_interval(share, min(independent, total) if whole else independent)


def _summarise(outcomes: Outcome, efficiency: NDArray | None, samples: int) -> dict[str, Any]:
    ones = np.ones(len(outcomes.depth))
    counts = [(hits, ones) for hits in (outcomes.correct, outcomes.accurate, outcomes.complete)]
    counts.append((outcomes.good_queries, outcomes.queries))
    pooled = {name: _pooled(*pair, samples) for name, pair in zip(METRICS, counts, strict=True)}
    if efficiency is not None:
        pooled["efficiency"] = _pooled(np.nan_to_num(efficiency), ~np.isnan(efficiency), samples)
    return {name: share for name, (share, _) in pooled.items()} | {
        "mean_queries": float(outcomes.queries.mean()),
        "mean_cost": float(outcomes.cost.mean()),
        "problems": len(ones) // samples,
        "intervals": {name: interval for name, (_, interval) in pooled.items()},
    }


def summarise(
    parts: Iterable[Outcome], efficiency: NDArray | None = None, samples: int = 1
) -> dict[str, Any]:
    """The figures of ``metrics.json``, overall and by depth. ``efficiency`` is NaN where unplanned."""
    outcomes, by_depth = Outcome.join(parts), {}
    for depth in np.unique(outcomes.depth):
        own = outcomes.depth == depth
        part = Outcome._make(column[own] for column in outcomes)
        by_depth[str(depth)] = _summarise(part, None if efficiency is None else efficiency[own], samples)
    return _summarise(outcomes, efficiency, samples) | {"by_depth": by_depth}


class Scorer:
    """Takes finished episodes one at a time, and keeps a few numbers of each.

    With several ``samples``, a problem's episodes come one after another.
    """

    def __init__(self, samples: int = 1) -> None:
        self.samples = samples
        self._outcomes, self._efficiency = array("i"), array("d")
        self._verdicts, self._endings = Counter[str | None](), Counter[str]()

    def add(self, episode: "SingleEpisode") -> None:
        self._outcomes.extend(episode.outcome)
        self._efficiency.append(math.nan if (efficiency := episode.efficiency) is None else efficiency)
        for verdict in episode.verdicts:
            self._verdicts[verdict] += 1
        self._endings[episode.ending] += 1

    def metrics(self) -> dict[str, Any]:
        correct, settled, *counts = np.array(self._outcomes, np.int64).reshape(-1, len(Outcome._fields)).T
        efficiency = np.array(self._efficiency)
        return summarise([Outcome(correct > 0, settled > 0, *counts)], efficiency, self.samples) | {
            "verdicts": {name: self._verdicts[name] for name in VERDICTS},
            "endings": {name: self._endings[name] for name in ENDINGS},
            "unplanned": int(np.isnan(efficiency).reshape(-1, self.samples).any(1).sum()),
        }


def score_episodes(
    episodes: Iterable["SingleEpisode"], samples: int = 1
) -> tuple[dict[str, Any], list["Trajectory"]]:
    scorer, trajectories = Scorer(samples), []
    for episode in episodes:
        scorer.add(episode)
        trajectories.append(episode.trajectory)
    return scorer.metrics(), trajectories
