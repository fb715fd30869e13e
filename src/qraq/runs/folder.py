"""A run's folder: one writer at a time, and never over another run's results."""

import json
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from qraq.errors import QraqError
from qraq.overrides import by_key
from qraq.saving import save, save_json
from qraq.training.interruption import scheduler_job

FORMAT_VERSION = 1
_RESULTS = ("metrics.json", "trajectories.jsonl", "replies.jsonl", "checkpoints/*.ckpt")
# Settings that say where and how fast a run goes, not what it computes.
_INCIDENTAL = (
    *("run_dir", "resume", "logger", "threads", "loader_workers", "compile"),
    *("budgets", "tuned", "batch_sizes", "overrides"),
    *("llm.concurrency", "llm.timeout", "llm.max_retries", "llm.key_variable", "llm.base_url"),
    "trainer.accelerator",
)


def notable(overrides: list[str]) -> dict[str, str]:
    """The overrides that make a run something other than its model, dataset and recipe as they ship."""
    plain = (*_INCIDENTAL, "model", "data", "experiment", "seed", "also_test")
    pairs = by_key(overrides).items()
    return {key: value for key, value in pairs if key not in plain and not key.startswith("logger.")}


def settings(config: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """What makes a run the run that it is, under dotted names."""
    flat: dict[str, Any] = {}
    for key, value in config.items():
        name = f"{prefix}{key}"
        if not any(f"{name}.".startswith(f"{incidental}.") for incidental in _INCIDENTAL):
            flat |= settings(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return flat


def read_config(folder: Path) -> dict[str, Any]:
    path = folder / "config.yaml"
    try:
        return dict(yaml.safe_load(path.read_bytes()))
    except (OSError, yaml.YAMLError, TypeError, ValueError):
        raise QraqError(f"{path}: is missing or damaged.") from None


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError):
        raise QraqError(f"{path}: is missing or damaged.") from None


def as_begun(config: dict[str, Any]) -> dict[str, Any]:
    """The config to go on with. A command that an earlier release began keeps that release's defaults."""
    folder = Path(config["run_dir"])
    if not (config["resume"] and _has_results(folder) and (folder / "run.json").exists()):
        return config
    then = read_config(folder)
    commands = [settings(by_key(each["overrides"])) for each in (then, config)]
    if read_json(folder / "run.json").get("version") == version("qraq") or commands[0] != commands[1]:
        return config
    if settings(then) != settings(config):
        print(f"{folder}: keeps the settings of the release that began it.", file=sys.stderr)
    then["trainer"]["accelerator"] = config["trainer"]["accelerator"]
    return then | {name: value for name, value in config.items() if name in _INCIDENTAL}


def _has_results(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _RESULTS)


def _refuse_changes(folder: Path, config: dict[str, Any]) -> None:
    then, now = settings(read_config(folder)), settings(config)
    changed = [name for name in then | now if then.get(name) != now.get(name)]
    if changed:
        # Another model or dataset changes many fields, and its name says it best.
        named = [name for name in changed if name.endswith(".name")] or changed
        changes = "; ".join(f"{name} was {then.get(name)} and is now {now.get(name)}" for name in named[:4])
        raise QraqError(f"{folder}: cannot resume a different run: {changes}.")


@contextmanager
def claim(config: dict[str, Any]) -> Iterator[str]:
    """Hold ``run_dir`` for a new run, or for the same one if it resumes. Gives the run's lasting id."""
    folder = Path(config["run_dir"])
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise QraqError(f"{folder}: another run is writing here.") from None
    except OSError as error:
        raise QraqError(f"{folder}: cannot be used as run_dir ({error.strerror}).") from None
    try:
        job, identity_file = scheduler_job(), folder / "run.json"
        # A run of ours that failed before it had any result leaves its folder free.
        if _has_results(folder) or ((folder / "config.yaml").exists() and not identity_file.exists()):
            identity = read_json(identity_file) if identity_file.exists() else {}
            if not identity or not (config["resume"] or (job and job == identity["job"])):
                advice = "Add resume=true to continue it, or choose" if identity else "Choose"
                raise QraqError(f"{folder}: already holds a run. {advice} another run_dir.")
            _refuse_changes(folder, config)
            save_json(identity_file, identity | {"job": job})
        else:
            identity = {"format_version": FORMAT_VERSION, "version": version("qraq")}
            identity |= {"id": secrets.token_hex(6), "job": job}
            save_json(identity_file, identity)
            save(folder / "config.yaml", yaml.safe_dump(config, sort_keys=False, allow_unicode=True))
        yield identity["id"]
    finally:
        lock.release()
