"""What a result was measured with."""

import platform
import re
import subprocess
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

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


def provenance(devices: int, threads: int, gpu: str | None) -> dict[str, Any]:
    hardware = f"{devices} x {gpu}" if gpu else f"{devices * threads} x {_processor()} core"
    return {"hardware": hardware, "commit": commit(), "version": version("qraq")}
