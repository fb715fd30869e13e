"""Writing a file so that it is either whole or as it was."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from qraq.errors import QraqError


def save(path: Path, content: bytes | Iterable[str]) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            for piece in [content] if isinstance(content, bytes | str) else content:
                file.write(piece.encode() if isinstance(piece, str) else piece)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise QraqError(
            f"{path}: could not be saved ({error.strerror}). Any earlier copy is intact."
        ) from None
    finally:
        partial.unlink(missing_ok=True)


def save_json(path: Path, content: object) -> None:
    save(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")
