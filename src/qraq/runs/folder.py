"""A run's folder: one writer at a time, and never over anyone's files."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from filelock import FileLock, Timeout

from qraq.errors import QraqError, printable, require
from qraq.runs.identity import read_config, read_json, settings
from qraq.saving import save, save_json

FORMAT_VERSION = 2
_CLAIM = ("run.json", "config.yaml", ".lock")
_RESULTS = ("metrics.json", "trajectories.jsonl", "replies.jsonl", "checkpoints/*.ckpt")
_OTHER_FILES = ("run.json", "config.yaml", "curves.csv", "curves.png", "transcripts.jsonl", "*-profile*.txt")


class Run(NamedTuple):
    folder: Path
    id: str  # lasts through resuming
    result: dict[str, Any] | None  # its metrics, if it has already finished


def scheduler_job() -> str | None:
    """The submitit job that this process is. A requeued job keeps its id."""
    if "SUBMITIT_EXECUTOR" not in os.environ:
        return None
    import submitit

    return str(submitit.JobEnvironment().job_id)


def _found(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in folder.glob(pattern)]


def begun(folder: Path) -> dict[str, Any] | None:
    """The ``run.json`` of the run that a folder holds. One that failed before any result leaves it free."""
    record: dict[str, Any] = {}
    with suppress(QraqError):
        record = read_json(folder / "run.json")
    if not ({"id", "job"} <= record.keys() and isinstance(record.get("format_version"), int)):
        for path in _found(folder, _OTHER_FILES + _RESULTS):
            raise QraqError(f"{path}: is not from a qraq run, and would be lost. Choose another run_dir.")
        return None
    require(record["format_version"] <= FORMAT_VERSION, str(folder), "has a later format; upgrade qraq.")
    return record if _found(folder, _RESULTS) else None


def refuse_changes(folder: Path, then: dict[str, Any], now: dict[str, Any]) -> None:
    changed = [name for name in then | now if then.get(name) != now.get(name)]
    # Another model or dataset changes many fields, and its name says it best.
    named = [name for name in changed if name.endswith(".name")] or changed
    changes = "; ".join(f"{name} was {then.get(name)} and is now {now.get(name)}" for name in named[:4])
    require(not changed, str(folder), f"cannot resume a different run: {changes}.")


def _enter(folder: Path, config: dict[str, Any]) -> Run:
    job, record = scheduler_job(), begun(folder)
    if record is None:
        record = {"format_version": FORMAT_VERSION, "version": version("qraq"), "id": secrets.token_hex(6)}
        save_json(folder / "run.json", record | {"job": job})
        save(folder / "config.yaml", yaml.safe_dump(config, sort_keys=False, allow_unicode=True))
        return Run(folder, record["id"], None)
    advice = "already holds a run. Add resume=true to continue it, or choose another run_dir."
    require(config["resume"] or (job is not None and job == record["job"]), str(folder), advice)
    then, now = settings(read_config(folder)), settings(config)
    if record["format_version"] < FORMAT_VERSION:  # settings have come and gone since
        then, now = ({name: each[name] for name in then.keys() & now.keys()} for each in (then, now))
    refuse_changes(folder, then, now)
    if (folder / "metrics.json").exists():
        print(printable(f"{folder}: already finished."), file=sys.stderr)
        return Run(folder, record["id"], read_json(folder / "metrics.json"))
    save_json(folder / "run.json", record | {"job": job})
    return Run(folder, record["id"], None)


@contextmanager
def claim(config: dict[str, Any]) -> Iterator[Run]:
    """Hold ``run_dir`` for a new run, or the same one if it resumes. A refused run leaves nothing behind."""
    folder = Path(config["run_dir"])
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        begun(folder)
        made = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise QraqError(f"{folder}: another run is writing here.") from None
    except OSError as error:
        raise QraqError(f"{folder}: cannot be used as run_dir ({error.strerror}).") from None
    try:
        yield _enter(folder, config)
    except Exception:
        if all(path.name in _CLAIM for path in folder.iterdir()):
            with suppress(OSError):  # another job of the sweep may be using a parent
                for path in _found(folder, _CLAIM):
                    path.unlink()
                for each in made:
                    each.rmdir()
        raise
    finally:
        lock.release()
