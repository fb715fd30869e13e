"""The checkpoint format: tensors and plain data, with the run's config and vocabulary under ``qraq``."""

import io
import pickle
import zipfile
from pathlib import Path
from typing import Any

import torch

from qraq.errors import QraqError
from qraq.saving import save

FORMAT_VERSION = 2


def write_checkpoint(path: str | Path, checkpoint: dict[str, Any]) -> None:
    content = io.BytesIO()
    torch.save(checkpoint, content)
    content.seek(0)
    # Better to say so at the first save than when the run is over.
    for name in torch.serialization.get_unsafe_globals_in_checkpoint(content):
        raise QraqError(f"{path}: a saved state must be tensors and plain data, but one holds a {name}.")
    save(Path(path), content.getvalue())


def read_checkpoint(path: str | Path) -> dict[str, Any]:
    if Path(path).is_dir():
        raise QraqError(f"{path}: is a folder. A run's best state is in its checkpoints/best.ckpt.")
    if not Path(path).is_file():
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
