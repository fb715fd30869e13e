"""Naming the folders of runs and sweeps after their command lines."""

import hashlib
import re
import secrets
import time
from collections.abc import Iterable
from pathlib import Path

from qraq.overrides import by_key

RUNS = Path("runs")
_SPEAK_FOR_THEMSELVES = ("experiment", "model", "agent", "data")
_NO_PART_OF_A_NAME = ("resume", "run_dir", "logger", "hydra", "llm.base_url")
_LONGEST = 100


def name_for(overrides: Iterable[str]) -> str:
    """Such as ``impRL-alias-seed_0``: the same in any order, and different for different overrides."""
    pairs = by_key(overrides)
    parts = [pairs.pop(key) for key in _SPEAK_FOR_THEMSELVES if key in pairs]
    for key, value in sorted(pairs.items(), key=lambda pair: (pair[0] != "seed", pair)):
        if not any(re.match(rf"{re.escape(skipped)}($|[./])", key) for skipped in _NO_PART_OF_A_NAME):
            parts.append(f"{key}_{value}")
    full = "-".join(parts).replace(",", "+") or "default"
    safe = re.sub(r"[^A-Za-z0-9_.+-]+", "_", full)[:_LONGEST].lstrip(".")
    return full if safe == full else f"{safe}-{hashlib.sha256(full.encode()).hexdigest()[:6]}"


def default_folder(overrides: list[str], sweep: bool) -> Path:
    """A new folder, or with ``resume=true`` the latest one that the same command made."""
    parent = RUNS / (("sweep-" if sweep else "") + name_for(overrides))
    earlier = sorted(parent.glob("[0-9]*"))
    if earlier and "resume=true" in map(str.lower, overrides):
        return earlier[-1]
    return parent / f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(2)}"
