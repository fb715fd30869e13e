"""The rows of ``qraq report``. Programs read its CSV, so a new column goes last."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from qraq.episodes.metrics import METRICS
from qraq.errors import QraqError
from qraq.reports.formats import Row
from qraq.reports.results import Group, Run

_FACTS = ("episodes", "train_seconds", "hardware", "commit")
_ASKING = ("efficiency", "mean_cost")


def _mean_and_spread(group: Group, name: str, figure: Callable[[Run], float | None]) -> Row:
    """The mean and sample standard deviation over seeds. Repeats of a seed are averaged first."""
    by_seed = (
        [value for run in repeats if (value := figure(run)) is not None] for repeats in group.by_seed()
    )
    values = [statistics.fmean(repeats) for repeats in by_seed if repeats]
    return {
        name: statistics.fmean(values) if values else None,
        f"{name}_std": statistics.stdev(values) if len(values) > 1 else None,
    }


def _setting(metrics: dict[str, Any]) -> Row:
    """What a result is to be read against."""
    reference = metrics.get("reference", {})
    return {
        "optimal_cost": reference.get("optimal", {}).get("mean_cost"),
        "follow_efficiency": reference.get("follow", {}).get("efficiency"),
        "saw_labels": metrics["saw_labels"],
    }


def over_seeds(group: Group) -> Iterator[Row]:
    row: Row = {"seeds": len(group.by_seed())}
    for name in (*METRICS, *_ASKING):
        row |= _mean_and_spread(group, name, lambda run, name=name: run.metrics.get(name))  # type: ignore[misc]
    yield row | _setting(group.runs[-1].metrics)


def per_run(group: Group) -> Iterator[Row]:
    for run in group.runs:
        row = {name: run.metrics.get(name) for name in ("seed", *METRICS, *_FACTS, *_ASKING, "unplanned")}
        yield row | _setting(run.metrics) | {"init_from": run.metrics["init_from"].get("path", "")}


def per_depth(group: Group) -> Iterator[Row]:
    for run in group.runs:
        for depth, part in run.metrics["by_depth"].items():
            figures = {name: part.get(name) for name in ("problems", *METRICS, *_ASKING)}
            yield {"seed": run.metrics["seed"], "depth": int(depth)} | figures


def per_least_cost(group: Group) -> Iterator[Row]:
    """Each least cost is rounded up. A problem past the planner's budget has none, and is left out."""
    from qraq.reports.replay import trajectories  # which loads numba

    for run in (run for run in group.runs if not run.is_transfer):
        bands = defaultdict(list)
        for line in trajectories(run):
            if line["efficiency"] is not None:
                bands[math.ceil(line["least_cost"])].append((line["efficiency"], line["cost"]))
        for least, own in sorted(bands.items()):
            row = {"seed": run.metrics["seed"], "least_cost": least, "problems": len(own) // run.samples}
            yield row | dict(zip(_ASKING, map(statistics.fmean, zip(*own, strict=True)), strict=True))


def per_validation(group: Group) -> Iterator[Row]:
    for run in group.runs:
        for point in run.curves():
            scores = {
                name: point.get(f"val/{name}") for name in ("answer_accuracy", "trajectory_completeness")
            }
            yield {"seed": run.metrics["seed"], "episodes": int(point["episodes"])} | scores


def per_verdict(group: Group) -> Iterator[Row]:
    """How many turns got each verdict, how many episodes had each ending, and how many had no plan."""
    for run in group.runs:
        if "verdicts" in run.metrics:
            counts = (
                run.metrics["verdicts"] | run.metrics["endings"] | {"unplanned": run.metrics["unplanned"]}
            )
            yield {name: run.metrics[name] for name in ("seed", "problems")} | counts


ROWS: dict[str, Callable[[Group], Iterator[Row]]] = {
    "mean": over_seeds,
    "run": per_run,
    "depth": per_depth,
    "cost": per_least_cost,
    "curve": per_validation,
    "verdict": per_verdict,
}


def table(groups: list[Group], kind: str) -> list[Row]:
    rows = [group.label | row for group in groups for row in ROWS[kind](group)]
    if not rows:
        raise QraqError(f"None of these runs has recorded a {kind}.")
    return rows
