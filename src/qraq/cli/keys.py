"""Refusing a key that nothing reads. Hydra refuses a new key only until it is written with a ``+``."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf

from qraq.errors import require
from qraq.overrides import by_key, unknown_key

_RUN_READS = ("seed", "run_dir", "resume", "threads", "trust", "overrides", "logger.*.*")
_REFERENCE = re.compile(r"\$\{\s*(?:oc\.select:\s*)?([\w.]+)")


def leaves(node: Any, prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in node.items():
        name = f"{prefix}{key}"
        flat |= leaves(value, f"{name}.") if isinstance(value, dict) and value else {name: value}
    return flat


def _within(name: str, key: str) -> bool:
    return f"{name}.".startswith(f"{key}.")


def unread(config: Any, reads: Sequence[str]) -> list[str]:
    """The keys of an unresolved config that are not in ``reads``, nor pointed at by a key that is read.

    ``a.*`` is a section, which may be empty, that goes whole to something that checks its own fields.
    """
    flat, patterns = leaves(config), (*_RUN_READS, *reads)
    sections = [pattern.partition(".*")[0] for pattern in patterns if "*" in pattern]
    read = [name for name in flat if any(fnmatchcase(name, pattern) for pattern in patterns)]
    read += [name for name in sections if name in flat and not flat[name]]
    for name in read:  # which grows
        for key in _REFERENCE.findall(str(flat[name])):
            if key.startswith("."):  # relative, with a dot for each level up
                key = ".".join([*name.split(".")[: len(key.lstrip(".")) - len(key)], key.lstrip(".")])
            read += [other for other in flat if _within(other, key.rstrip(".")) and other not in read]
    return [name for name in flat if name not in read]


def refuse_unread(
    config: DictConfig, reads: Sequence[str], overrides: list[str], compose: Callable[[list[str]], DictConfig]
) -> None:
    """``compose`` makes the config again from other overrides."""
    raw = cast(dict[str, Any], OmegaConf.to_container(config))
    flat, typed, idle = leaves(raw), by_key(overrides), unread(raw, reads)
    require("overrides" not in typed, "overrides", "is filled in from the command line, and cannot be set.")
    for key in (key[1:] for key in typed if key.startswith("~")):
        require(not any(_within(name, key) for name in (*_RUN_READS, *reads)), key, "cannot be removed.")
    if idle:
        # A file's key is no mistake if the command line has only replaced the key that pointed at it.
        keys = [each.partition("=")[0].lstrip("+") for each in overrides]
        values = [
            key in flat or "." in key or "={" in each for key, each in zip(keys, overrides, strict=True)
        ]
        groups = [each for each, is_value in zip(overrides, values, strict=True) if not is_value]
        stock = OmegaConf.to_container(compose(groups))
        excused = leaves(stock).keys() - unread(stock, reads)
        for name in idle:
            if name not in excused or name in typed:
                raise unknown_key(name, flat.keys() - {*idle, "overrides"})
