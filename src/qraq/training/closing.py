"""The files that mark a training run or an evaluation as finished."""

import sys
from pathlib import Path
from typing import Any

from pytorch_lightning.loggers import WandbLogger

from qraq.episodes.evaluation import Trajectory, as_json_lines, reference_metrics
from qraq.oracle.solution import Solution
from qraq.runs.folder import read_json
from qraq.runs.tracking import log_test
from qraq.saving import save, save_json


def earlier_result(folder: Path) -> dict[str, Any] | None:
    if not (folder / "metrics.json").exists():
        return None
    print(f"{folder}: already finished.", file=sys.stderr)
    return read_json(folder / "metrics.json")


def finish(
    folder: Path,
    logger: WandbLogger | None,
    metrics: dict[str, Any],
    solutions: list[Solution],
    trajectories: list[Trajectory],
) -> dict[str, Any]:
    """Log and save the test. Returns its metrics, with the reference agents'."""
    metrics = metrics | {"reference": reference_metrics(solutions)}
    if logger:
        log_test(logger, metrics, solutions, trajectories)
    save(folder / "trajectories.jsonl", as_json_lines(trajectories))
    save_json(folder / "metrics.json", metrics)  # last, since it marks the run as finished
    return metrics
