"""Writing a file so that it is either whole or as it was."""

import json
import os
from pathlib import Path

from qraq.errors import QraqError


def save(path: Path, content: bytes | str) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise QraqError(
            f"{path}: could not be saved ({error.strerror}). Any earlier copy is intact."
        ) from None


def save_json(path: Path, content: object) -> None:
    save(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")
