"""Which settings make a run the run that it is, and reading them back from its folder."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from qraq.errors import QraqError
from qraq.overrides import by_key

Settings = dict[str, Any]
# Where a run is kept and logged.
_PLACES = ("run_dir", "resume", "logger", "hydra")
# With those, the settings that say how fast a run goes and how it was asked for, not what it computes.
INCIDENTAL = (
    *_PLACES,
    *("threads", "loader_workers", "compile"),
    *("trainer.accelerator", "trainer.profiler", "callbacks.progress"),
    *("budgets", "tuned", "batch_sizes", "overrides", "trust"),
    *("init_from", "parent.path"),  # the rest of `parent` identifies the checkpoint, wherever it lies
    *("llm.concurrency", "llm.timeout", "llm.max_retries", "llm.key_variable", "llm.device"),
)
# What may differ between the seeds of a recipe. A departure that a model uses is among its own settings.
_OF_ONE_SEED = ("seed", "parent.seeds", "parent.digest", "parent.episodes", "also_test", "departures")


def _under(name: str, keys: tuple[str, ...]) -> bool:
    parts = name.replace("/", ".").split(".", 2)
    return parts[0] in keys or ".".join(parts[:2]) in keys


def _plain(value: Any) -> Any:
    """``2e3`` and ``2000`` are one number."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def settings(config: Mapping[str, Any], prefix: str = "") -> Settings:
    """What a resolved config computes, under dotted names. A run resumes only with the same."""
    flat: Settings = {}
    for key, value in config.items():
        name = f"{prefix}{key}"
        if not _under(name, INCIDENTAL):
            flat |= settings(value, f"{name}.") if isinstance(value, Mapping) else {name: _plain(value)}
    return flat


def shared_by_seeds(config: Mapping[str, Any]) -> Settings:
    """The settings on which runs must agree to be averaged. An unset one counts as absent."""
    chosen = settings(config).items()
    return {name: value for name, value in chosen if value is not None and not _under(name, _OF_ONE_SEED)}


def seeds(config: Mapping[str, Any]) -> list[int]:
    """The run's seed, then those of the runs that it started from."""
    chosen = settings(config)
    return [chosen["seed"], *chosen.get("parent.seeds", [])]


def digest(content: object) -> str:
    text = (
        content if isinstance(content, bytes) else json.dumps(content, sort_keys=True, default=str).encode()
    )
    return hashlib.sha256(text).hexdigest()[:12]


def saw_labels(config: Mapping[str, Any]) -> bool:
    """Whether the run, or one that it started from, trained on the oracle's labels."""
    chosen = settings(config)
    supervised = str(chosen.get("model.learner._target_")).endswith(".Supervised")
    return bool(supervised or chosen.get("saw_labels") or chosen.get("parent.saw_labels"))


def describe_checkpoint(path: Path, config: Mapping[str, Any]) -> dict[str, Any]:
    """Which agent a checkpoint holds. A run that starts from it keeps this in its config, as ``parent``."""
    return {
        "path": str(path),
        "model": config["model"]["name"],
        "data": config["data"]["name"],
        "checkpoint": path.stem,
        "settings": digest(shared_by_seeds(config)),
        "seeds": seeds(config),
        "digest": digest(path.read_bytes()),
        "saw_labels": saw_labels(config),
    }


def notable(overrides: Iterable[str]) -> dict[str, str]:
    """The overrides that make a run something other than its model, dataset and recipe as they ship."""
    plain = ("model", "data", "experiment", "seed", "also_test")
    pairs = by_key(overrides).items()
    return {key: value for key, value in pairs if key not in plain and not _under(key, INCIDENTAL)}


def naming(overrides: Iterable[str]) -> dict[str, str]:
    """The overrides that a run's folder is named after. A server's address may hold a password."""
    pairs = by_key(overrides).items()
    return {key: value for key, value in pairs if not _under(key, (*_PLACES, "llm.base_url"))}


def read_config(folder: Path) -> dict[str, Any]:
    path = folder / "config.yaml"
    try:
        return dict(yaml.load(path.read_bytes(), yaml.CSafeLoader))
    except (OSError, yaml.YAMLError, TypeError, ValueError):
        raise QraqError(f"{path}: is missing or damaged.") from None


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError):
        raise QraqError(f"{path}: is missing or damaged.") from None
