"""Running a job under Hydra, alone or as a sweep, with errors that users can read."""

import logging
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from qraq.building import whole_number
from qraq.cli.folders import default_folder, name_for
from qraq.cli.keys import leaves, refuse_unread
from qraq.errors import QraqError, printable, require, unknown_choice
from qraq.overrides import unknown_key
from qraq.paths import CONF

Job = Callable[[dict[str, Any]], float]  # gives what a sweeper is to maximise
_INPUT_PATHS = ("checkpoint", "problems", "init_from")
_PATH_KEYS = (*_INPUT_PATHS, "run_dir", "hydra.sweep.dir", "hydra.run.dir")
_TEXT_KEY = re.compile(r"\+*(recipe|llm\.model|(data|model)\.name|logger\.(name|project|entity|group))")
_OPEN_SECTIONS = ("trainer.", "data.", "callbacks.", "llm.request.")  # these take more fields than they list
_EXTRAS = {"optuna": "optuna", "submitit_slurm": "slurm", "submitit_local": "slurm"}


class JobFailed(Exception):
    """A job of a sweep failed, and has said why."""


def _quote(text: str) -> str:
    return "'" + re.sub(r"(\\*)('|$)", lambda m: m[1] * 2 + (m[2] and "\\'"), text) + "'"


def _as_typed(text: str) -> str:
    """Quoted if Hydra would reject it, or would read ``3.10`` as 3.1."""
    with suppress(HydraException):
        if OverridesParser.create().parse_override(f"key={text}").value() == text:
            return text
    return _quote(text)


def prepare(arguments: list[str]) -> list[str]:
    """Quote paths and names, whose spaces and accents Hydra's grammar rejects, and add the default folder."""
    arguments = sorted(arguments, key=lambda argument: argument not in ("-m", "--multirun"))
    sweep_flag = bool({"-m", "--multirun", "hydra.mode=MULTIRUN"} & set(arguments))
    given, prepared = {}, []
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if equals and key in _PATH_KEYS and not re.match(r"['\"]|null$|.*\$\{", value):
            paths = value.split(",") if sweep_flag and key in _INPUT_PATHS else [value]
            value = ",".join(_quote(str(Path(path).expanduser())) for path in paths)
        elif _TEXT_KEY.fullmatch(key) and not re.match(r"['\"\[{]|null$|$|.*\$\{|\w+\(.*\)$", value):
            value = ",".join(map(_as_typed, value.split(",")))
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


def _checked(config: dict[str, Any]) -> dict[str, Any]:
    """The settings of run.yaml."""
    require(type(config["resume"]) is bool, "resume", f"must be true or false, not {config['resume']!r}.")
    trust = config["trust"] if isinstance(config["trust"], list) else [config["trust"]]
    require(all(isinstance(name, str) for name in trust), "trust", "must be a list of modules.")
    return config | {"seed": whole_number("seed", config["seed"], 0), "trust": trust}


def _run_job(job: Job, reads: Sequence[str], config: DictConfig) -> float:
    context = HydraConfig.get()
    overrides = cast(list[str], OmegaConf.to_container(cast(Any, context.overrides.task)))
    in_sweep = context.mode == RunMode.MULTIRUN
    if in_sweep:
        output = Path(context.runtime.output_dir)
        config.run_dir = str(output / name_for(overrides) if context.sweep.subdir == "." else output)
        if OmegaConf.select(config, "logger.group", default="") is None:
            config.logger.group = "/".join(Path(context.sweep.dir).resolve().parts[-2:])
    logging.getLogger().setLevel(logging.WARNING)  # Hydra's default would print each library's chatter
    try:
        refuse_unread(config, reads, overrides, lambda kept: hydra.compose(context.job.config_name, kept))
        resolved = cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))
        return job(_checked(resolved) | {"overrides": overrides})
    except Exception as error:
        reason = printable(_explain(error) or traceback.format_exc())
        if not in_sweep:
            sys.exit(reason)
        print(f"Job {Path(config.run_dir).name} failed: {reason}", file=sys.stderr)
        raise JobFailed from None


def _explain(error: Exception) -> str | None:
    """One line for an error that the user's input caused. None for a fault of ours."""
    if isinstance(error, MissingConfigException) and error.options:
        group, _, given = str(error.missing_cfg_file).rpartition("/")
        if extra := _EXTRAS.get(given):
            return f'{given} needs the {extra} extra: pip install ".[{extra}]"'
        return str(unknown_choice("dataset" if group == "data" else group, given, error.options))
    if isinstance(error, OverrideParseException):
        return f"{error.override}: {error.message.splitlines()[0]}"
    cause = error.__cause__
    if str(error).startswith("Could not override") and isinstance(cause, OmegaConfBaseException):
        # Hydra would advise a `+`, which is right only for a key that something reads.
        place = str(cause.full_key).removesuffix(str(cause.key))
        real = [
            key for key in leaves(OmegaConf.to_container(cause.parent_node), place) if key[:6] != "hydra."
        ]
        key = str(error).split("'")[1]
        if "_target_" in cause.parent_node or place in _OPEN_SECTIONS:
            return f"{unknown_key(key, real, 'is not in the config')} To add a field, write +{key}=VALUE."
        if key.startswith("data."):
            return f"{key}: changes a dataset, so name one too, such as data=alias."
        return str(unknown_key(key, real))
    if str(error).startswith("Config group override must be"):
        return "A config group takes the name of one of its files, such as logger=none."
    if isinstance(error, MemoryError):
        return "Out of memory. Try a smaller batch_size or dataset."
    if isinstance(error, HydraException | OmegaConfBaseException):
        return " ".join(line.strip() for line in str(error).splitlines()[:2])
    if isinstance(error, OSError):
        return f"{error.filename or 'A file could not be written'}: {error.strerror or error}."
    if str(error).startswith("No trials are completed"):
        return "Every trial of the search failed."
    if isinstance(error, JobFailed):
        return "Some jobs failed; the others have run. To retry them, repeat the command with resume=true."
    return str(error) if isinstance(error, QraqError) else None


def launch(config_name: str, job: Job, reads: Sequence[str]) -> None:
    """``reads`` lists the keys that the job reads, as for ``keys.unread``."""
    os.environ["HYDRA_FULL_ERROR"] = "1"  # has Hydra raise its errors, not print them with a traceback
    # Unwinding lets a sweep's launcher end its workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.argv[1:] = prepare(sys.argv[1:])

    def task(config: DictConfig) -> float:
        return _run_job(job, reads, config)

    try:
        hydra.main(str(CONF), config_name, version_base="1.3")(task)()
    except KeyboardInterrupt:
        print("Stopped. To continue, repeat the command with resume=true.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    except Exception as error:
        if (reason := _explain(error)) is None:
            raise
        sys.exit(printable(reason))
