"""Opening a checkpoint, and having Lightning use our format."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from pytorch_lightning.plugins import TorchCheckpointIO

from qraq.agents.base import Agent
from qraq.agents.serialization import read_checkpoint, write_checkpoint
from qraq.runs.releases import upgrade_checkpoint


def load_agent(path: str | Path, trust: Collection[str] = ()) -> tuple[Agent, dict[str, Any]]:
    """The agent in a checkpoint, ready to play, and its config. ``trust`` lists modules it may import."""
    return Agent.load_from_checkpoint(path, trust=trust).eval(), read_checkpoint(path)["qraq"]["config"]


class WholeCheckpoints(TorchCheckpointIO):
    """Lightning's own can leave half a file when it is killed, and does not notice a damaged one."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        write_checkpoint(path, checkpoint)

    def load_checkpoint(self, path: Any, *_: Any, **__: Any) -> dict[str, Any]:
        return upgrade_checkpoint(read_checkpoint(path))
