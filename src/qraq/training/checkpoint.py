"""The checkpoint format: tensors and plain data, with the run's config and vocabulary under ``qraq``."""

import io
import pickle
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning.plugins import CheckpointIO

from qraq.agents.base import Agent
from qraq.errors import QraqError
from qraq.saving import save
from qraq.story.vocabulary import Vocabulary
from qraq.training.assembly import build_agent

FORMAT_VERSION = 1


def header(config: dict[str, Any], vocabulary: Vocabulary) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "config": config, "vocabulary": asdict(vocabulary)}


def write_checkpoint(path: Path, checkpoint: dict[str, Any]) -> None:
    content = io.BytesIO()
    torch.save(checkpoint, content)
    save(path, content.getvalue())


def read_checkpoint(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise QraqError(f"{path}: there is no such checkpoint file.")
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.testzip():  # torch does not verify the checksums that it writes
                raise zipfile.BadZipFile
        checkpoint: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
        version = int(checkpoint["qraq"]["format_version"])
    except pickle.UnpicklingError:
        raise QraqError(
            f"{path}: holds more than tensors and plain data, so it is not safe to load."
        ) from None
    except PermissionError as error:
        raise QraqError(f"{path}: {error.strerror}.") from None
    except Exception:  # damage can surface as nearly any error
        raise QraqError(f"{path}: is damaged, or is not a qraq checkpoint.") from None
    if version > FORMAT_VERSION:
        raise QraqError(
            f"{path}: has format {version}, but this qraq reads up to {FORMAT_VERSION}; upgrade qraq."
        )
    return checkpoint


def load_agent(path: Path) -> tuple[Agent, dict[str, Any]]:
    """The agent in a checkpoint, ready to play, and the config that trained it."""
    checkpoint = read_checkpoint(path)
    try:
        config = checkpoint["qraq"]["config"]
        agent = build_agent(config, Vocabulary(**checkpoint["qraq"]["vocabulary"]))
        agent.load_state_dict(checkpoint["state_dict"])
    except QraqError as error:
        raise QraqError(f"{path}: {error}") from None
    except (KeyError, TypeError, RuntimeError):
        raise QraqError(f"{path}: its weights do not fit the network that it names.") from None
    return agent.eval(), config


class WholeCheckpoints(CheckpointIO):
    """Has Lightning read and write through the functions above."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        write_checkpoint(Path(path), checkpoint)

    def load_checkpoint(self, path: Any, *_: Any, **__: Any) -> dict[str, Any]:
        return read_checkpoint(Path(path))

    def remove_checkpoint(self, path: Any) -> None:
        Path(path).unlink()
