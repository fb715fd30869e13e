"""What a result was measured with."""

import platform
import re
import subprocess
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from qraq.paths import CONF, PACKAGE


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return found[1]
    return platform.processor() or platform.machine()


def commit() -> str | None:
    """The checkout's commit, marked if its code or configs have changed since. An installed copy has none."""
    if CONF.parent != PACKAGE:
        with suppress(OSError, subprocess.CalledProcessError):

            def git(*arguments: str) -> str:
                return subprocess.check_output(
                    ["git", *arguments], cwd=CONF.parent, text=True, stderr=subprocess.DEVNULL
                )

            changed = git("status", "--porcelain", "--untracked-files=no", "src", "conf")
            return git("rev-parse", "--short", "HEAD").strip() + ("-modified" if changed else "")
    return None


def provenance(config: dict[str, Any]) -> dict[str, Any]:
    trainer = config["trainer"]
    on_cuda = trainer["accelerator"] != "cpu" and torch.cuda.is_available()
    device = torch.cuda.get_device_name() if on_cuda else _processor()
    count = trainer["devices"] * (1 if on_cuda else config["threads"])
    return {
        "hardware": f"{count} x {device}" + ("" if on_cuda else " core"),
        "commit": commit(),
        "version": version("qraq"),
    }
