"""Logging and saving a test, which finishes a training run or an evaluation."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pytorch_lightning.loggers import Logger, WandbLogger

from qraq.agents.tally import headlines
from qraq.episodes.single import Trajectory
from qraq.oracle.solution import Solution
from qraq.runs.tracking import wandb_tables
from qraq.saving import save, save_json

_BESIDE = ("trajectory_completeness", "efficiency", "mean_cost")  # of each reference agent


def save_trajectories(folder: Path, lines: Iterable[Trajectory]) -> None:
    save(folder / "trajectories.jsonl", (json.dumps(line, ensure_ascii=False) + "\n" for line in lines))


def finish(
    folder: Path,
    loggers: Sequence[Logger],
    metrics: dict[str, Any],
    examples: Sequence[tuple[Solution, Trajectory]],
) -> dict[str, Any]:
    """wandb shows the first few ``examples`` as dialogues."""
    figures = headlines(metrics)
    for name, part in metrics.get("also_test", {}).items():
        figures |= headlines(part, f"test_{name}")
    for name, part in metrics["reference"].items():
        figures |= {f"reference_{key}/{name}": part[key] for key in _BESIDE if part[key] is not None}
    for logger in loggers:
        tables = wandb_tables(metrics, examples) if isinstance(logger, WandbLogger) else {}
        logger.log_metrics(figures | tables, step=metrics.get("steps", 0))
    save_json(folder / "metrics.json", metrics)  # last, since it marks the run as finished
    return metrics
