"""Naming the folders of runs and sweeps after their command lines."""

import hashlib
import re
import secrets
import time
from collections.abc import Iterable
from pathlib import Path

from qraq.overrides import by_key
from qraq.runs.identity import naming

RUNS = Path("runs")
_SPEAK_FOR_THEMSELVES = ("experiment", "model", "agent", "data")
_LONGEST = 100


def name_for(overrides: Iterable[str]) -> str:
    """Such as ``impRL-alias-seed_0``: the same in any order, and different for different overrides."""
    pairs = naming(overrides)
    parts = [pairs.pop(key) for key in _SPEAK_FOR_THEMSELVES if key in pairs]
    for key, value in sorted(pairs.items(), key=lambda pair: (pair[0] != "seed", pair)):
        parts.append(f"{key}_{value}")
    full = "-".join(parts).replace(",", "+") or "default"
    safe = re.sub(r"[^A-Za-z0-9_.+-]+", "_", full)[:_LONGEST].lstrip(".")
    return full if safe == full else f"{safe}-{hashlib.sha256(full.encode()).hexdigest()[:6]}"


def default_folder(overrides: list[str], sweep: bool) -> Path:
    """A new folder, or with ``resume=true`` the latest one that the same command made."""
    parent = RUNS / (("sweep-" if sweep else "") + name_for(overrides))
    earlier = sorted(parent.glob("[0-9]*"))
    if earlier and by_key(overrides).get("resume", "").lower() == "true":
        return earlier[-1]
    return parent / f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(2)}"
