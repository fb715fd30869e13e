"""Resuming a run that an earlier release began."""

import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from qraq.errors import printable, require
from qraq.overrides import by_key
from qraq.runs.folder import FORMAT_VERSION, begun, refuse_changes
from qraq.runs.identity import INCIDENTAL, read_config, settings

_BEFORE_FORMAT_2 = {"early_validations": 0, "growth": 0.0, "lr_warm_up": 0.02}
_GONE = ("budgets", "tuned", "batch_sizes")


def as_begun(config: dict[str, Any]) -> dict[str, Any]:
    """The config to go on with. A command that an earlier release began keeps that release's defaults."""
    folder = Path(config["run_dir"])
    record = begun(folder) if config["resume"] else None
    if not record or (record["format_version"], record.get("version")) == (FORMAT_VERSION, version("qraq")):
        return config
    then = {name: value for name, value in read_config(folder).items() if name not in _GONE}
    before, now = (settings(by_key(each["overrides"])) for each in (then, config))
    # An override of a key that is gone can no longer be typed. The stored config holds its effect.
    today = settings(config)
    gone = ("~tuned", "departures.", *["reward"] * (config["reward"] is None))
    before = {key: v for key, v in before.items() if today.get(key) is not None or not key.startswith(gone)}
    refuse_changes(folder, before, now)
    for name, value in settings(then).items():
        if name.endswith("._target_") and value != today.get(name):
            ours = str(value).startswith(("qraq.", "torch.optim."))
            require(ours, str(folder), f"names {value}, which this command does not.")
    print(printable(f"{folder}: keeps the settings of the release that began it."), file=sys.stderr)
    then["trainer"]["accelerator"] = config["trainer"]["accelerator"]
    incidental = {name: value for name, value in config.items() if name in (*INCIDENTAL, "callbacks")}
    return _BEFORE_FORMAT_2 | then | incidental
