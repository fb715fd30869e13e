"""Running a job under Hydra, alone or as a sweep, with errors that users can read."""

import logging
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from qraq.cli.folders import default_folder, name_for
from qraq.errors import QraqError, unknown_choice
from qraq.paths import CONF

Job = Callable[[dict[str, Any]], None]
_PATH_KEYS = ("run_dir", "checkpoint", "problems", "hydra.sweep.dir", "hydra.run.dir")


class JobFailed(Exception):
    """A job of a sweep failed, and has said why."""


def _quote(text: str) -> str:
    return "'" + re.sub(r"(\\*)('|$)", lambda m: m[1] * 2 + (m[2] and "\\'"), text) + "'"


def prepare(arguments: list[str]) -> list[str]:
    """Quote paths, whose spaces and accents Hydra's grammar rejects, and add the default folder."""
    arguments = sorted(arguments, key=lambda argument: argument not in ("-m", "--multirun"))
    sweep_flag = bool({"-m", "--multirun", "hydra.mode=MULTIRUN"} & set(arguments))
    given, prepared = {}, []
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if equals and key in _PATH_KEYS and not re.match(r"['\"]|null$|.*\$\{", value):
            paths = value.split(",") if sweep_flag and key in ("checkpoint", "problems") else [value]
            value = ",".join(_quote(str(Path(path).expanduser())) for path in paths)
        given[key] = value
        prepared.append(key + equals + value)
    overrides = [argument for argument in arguments if "=" in argument and not argument.startswith("-")]
    named = given.get("run_dir") or given.get("hydra.run.dir")
    added = [] if named else [f"run_dir={_quote(str(default_folder(overrides, sweep_flag)))}"]
    if named and "run_dir" not in given:
        added.append(f"run_dir={named}")
    # Hydra wants its overrides in one unbroken run.
    at = next((i for i, argument in enumerate(arguments) if argument in overrides), len(arguments))
    return prepared[:at] + added + prepared[at:]


def _run_job(job: Job, config: DictConfig) -> None:
    context = HydraConfig.get()
    overrides = cast(list[str], OmegaConf.to_container(cast(Any, context.overrides.task)))
    in_sweep = context.mode == RunMode.MULTIRUN
    if in_sweep:
        output = Path(context.runtime.output_dir)
        config.run_dir = str(output / name_for(overrides) if context.sweep.subdir == "." else output)
        if config.logger.enabled and not config.logger.group:
            config.logger.group = "/".join(Path(context.sweep.dir).resolve().parts[-2:])
    logging.getLogger().setLevel(logging.WARNING)  # Hydra's default would print each library's chatter
    try:
        resolved = cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))
        job(resolved | {"overrides": overrides})
    except Exception as error:
        reason = _explain(error) or traceback.format_exc()
        if not in_sweep:
            sys.exit(reason)
        print(f"Job {Path(config.run_dir).name} failed: {reason}", file=sys.stderr)
        raise JobFailed from None


def _explain(error: Exception) -> str | None:
    """One line for an error that the user's input caused. None for a fault of ours."""
    if isinstance(error, MissingConfigException) and error.options:
        group, _, given = str(error.missing_cfg_file).rpartition("/")
        return str(unknown_choice("dataset" if group == "data" else group, given, error.options))
    if isinstance(error, OverrideParseException):
        return f"{error.override}: {error.message.splitlines()[0]}"
    if isinstance(error, HydraException | OmegaConfBaseException):
        return " ".join(line.strip() for line in str(error).splitlines()[:2])
    if isinstance(error, OSError):
        return f"{error.filename or 'A file could not be written'}: {error.strerror or error}."
    if isinstance(error, JobFailed):
        return "Some jobs failed; the others have run. To retry them, repeat the command with resume=true."
    return str(error) if isinstance(error, QraqError) else None


def launch(config_name: str, job: Job) -> None:
    os.environ["HYDRA_FULL_ERROR"] = "1"  # has Hydra raise its errors, not print them with a traceback
    # Unwinding lets a sweep's launcher end its workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.argv[1:] = prepare(sys.argv[1:])

    def task(config: DictConfig) -> None:
        _run_job(job, config)

    try:
        hydra.main(str(CONF), config_name, version_base="1.3")(task)()
    except KeyboardInterrupt:
        print("Stopped. To continue, repeat the command with resume=true.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    except Exception as error:
        if (reason := _explain(error)) is None:
            raise
        sys.exit(reason)
