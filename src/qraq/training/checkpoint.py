"""Opening a checkpoint, and having Lightning use our format."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning.plugins import TorchCheckpointIO

from qraq.agents.base import Agent
from qraq.agents.serialization import read_checkpoint, write_checkpoint
from qraq.runs.identity import saw_labels


def load_agent(path: str | Path, trust: Collection[str] = ()) -> tuple[Agent, dict[str, Any]]:
    """The agent in a checkpoint, ready to play, and its config. ``trust`` lists modules it may import."""
    return Agent.load_from_checkpoint(path, trust=trust).eval(), read_checkpoint(path)["qraq"]["config"]


def upgrade_checkpoint(checkpoint: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept a run's progress in other callbacks, and chose every best state by completeness."""
    header = checkpoint["qraq"]
    if header["format_version"] > 1:
        return checkpoint
    history, keeper, curriculum = (checkpoint["callbacks"][n] for n in ("History", "Keeper", "Curriculum"))
    rows = history.pop("rows")
    latest = rows[-1] if rows else {"decisions": 0, "seconds": 0.0}
    objective = "val/trajectory_completeness" if saw_labels(header["config"]) else "val/return"
    scores = [row[objective] for row in rows if row["switched"]]
    callbacks = {
        "Curves": {"rows": rows},
        "Curriculum": curriculum,
        "BestCheckpoint": next((row for row in rows if row["episodes"] == keeper["best_episodes"]), {}),
    }
    if scores and header["config"]["patience"]:
        best = torch.tensor(max(scores), dtype=torch.float64)
        stale = len(scores) - 1 - scores.index(max(scores))
        callbacks["Patience"] = {"wait_count": stale, "best_score": best, "stopped_epoch": 0}
        callbacks["Patience"]["patience"] = header["config"]["patience"]
    tally = history | {"round_began": (latest["decisions"], latest["seconds"])}
    return checkpoint | {"callbacks": callbacks, "tally": tally, "stopped": keeper["finished"]}


class WholeCheckpoints(TorchCheckpointIO):
    """Lightning's own can leave half a file when it is killed, and does not notice a damaged one."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        write_checkpoint(path, checkpoint)

    def load_checkpoint(self, path: Any, *_: Any, **__: Any) -> dict[str, Any]:
        return upgrade_checkpoint(read_checkpoint(path))
