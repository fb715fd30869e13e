"""A wandb run: online when a key is set, otherwise offline, and never with a prompt."""

import netrc
import os
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from qraq.building import construct
from qraq.episodes.single import Trajectory
from qraq.errors import QraqError, printable, unknown_choice
from qraq.oracle.solution import Solution
from qraq.runs.curves import read_curves
from qraq.runs.folder import Run
from qraq.runs.identity import settings
from qraq.saving import save

DIALOGUES = 30
_MODES = ("online", "offline", "disabled")
_OR_OFFLINE = " To log offline instead, add logger.mode=offline."


def title(config: dict[str, Any]) -> str:
    return printable(f"{config['model']['name']}-{config['data']['name']}-seed{config['seed']}")


def has_key() -> bool:
    """``wandb.login`` would call the server, and rewrite the user's settings."""
    import wandb

    own = wandb.setup().settings
    # Keys for the hosted service are filed under its older name too.
    hosts = [urlsplit(own.base_url).netloc, *["api.wandb.ai"] * (own.base_url == wandb.Settings().base_url)]
    for file in [os.environ["NETRC"]] if "NETRC" in os.environ else ["~/.netrc", "~/_netrc"]:
        with suppress(OSError, netrc.NetrcParseError):
            if any(map(netrc.netrc(str(Path(file).expanduser())).authenticators, hosts)):
                return True
    return bool(own.api_key or own.identity_token_file)


def choose_mode(asked: str | None) -> str:
    import wandb

    if asked is not None and asked not in _MODES:
        raise unknown_choice("logger.mode", asked, _MODES)
    mode = asked or wandb.setup().settings.mode  # WANDB_MODE and `wandb offline` end up there
    return "offline" if mode == "dryrun" or (mode == "online" and not has_key()) else mode


@contextmanager
def wandb_run(options: dict[str, Any], run: Run, name: str, config: dict[str, Any]) -> Iterator[Any]:
    """``options`` are for ``wandb.init``. The run shows as failed if the block raises."""
    inside = run.folder.resolve() / "wandb"
    # wandb reads these from the environment alone, and would otherwise write under the home folder.
    ours = {"WANDB_CACHE_DIR": str(inside), "WANDB_DATA_DIR": str(inside), "WANDB_ERROR_REPORTING": "false"}
    before, status = {key: os.environ[key] for key in ours if key in os.environ}, 1
    os.environ.update(ours)
    import wandb

    try:
        mode, swept = choose_mode(options.get("mode")), "WANDB_SWEEP_ID" in os.environ
        fields: dict[str, Any] = {"dir": inside.parent, "name": name, "resume": "allow"}
        fields["id"] = None if swept else run.id
        # A sweep locks each key that it sets, so its `model=impRL` would replace that whole section.
        fields["config"] = settings(config) if swept else config
        fields["settings"] = wandb.Settings(silent=mode != "online", console="off")
        fields |= {key: value for key, value in options.items() if value is not None} | {"mode": mode}
        try:
            tracked = construct("logger.wandb", wandb.init, fields)
        except QraqError as error:
            raise QraqError(f"{error}{_OR_OFFLINE * (mode == 'online')}") from None
        tracked.define_metric("episodes")
        tracked.define_metric("*", step_metric="episodes")
        if mode == "offline":
            sync = f"wandb sync {shlex.quote(str(inside))}/offline-run-*"
            print(printable(f"wandb is logging offline. To upload the run: {sync}"), file=sys.stderr)
        # A killed process takes what wandb had not yet written with it.
        count = inside / "rows_logged"
        for row in read_curves(run.folder)[int(count.read_text()) if count.exists() else 0 :]:
            if mode == "offline" or row["episodes"] > tracked.summary.get("episodes", 0):
                tracked.log(row, step=int(-(-row["episodes"] // config["batch_size"])), commit=True)
        try:
            yield tracked
            status = 0
        finally:
            tracked.finish(status)
            if mode != "disabled":
                save(count, str(len(read_curves(run.folder))))
    except wandb.Error as error:
        raise QraqError(f"wandb: {error}{_OR_OFFLINE}") from None
    finally:
        wandb.teardown(status)
        for key in ours:
            del os.environ[key]
        os.environ.update(before)


def _dialogue(solution: Solution, trajectory: Trajectory) -> str:
    queries = zip(trajectory["queries"], trajectory["good"], strict=True)
    lines = [
        f"{name}? {solution.values.get(name, '-')} ({'good' if good else 'wasted'})" for name, good in queries
    ]
    verdict = "right" if trajectory["answer"] == solution.answer else f"wrong: {solution.answer}"
    return "\n".join([*lines, f"Answer: {trajectory['answer']} ({verdict})"])


def wandb_tables(metrics: dict[str, Any], examples: Iterable[tuple[Solution, Trajectory]]) -> dict[str, Any]:
    import wandb

    samples = islice(examples, DIALOGUES)
    dialogues = [[str(s.problem.id), s.problem.text(), s.depth, _dialogue(s, line)] for s, line in samples]
    columns = ["problems", "trajectory_completeness", "efficiency"]
    depths = [[int(depth), *map(part.get, columns)] for depth, part in metrics["by_depth"].items()]
    return {
        "test/dialogues": wandb.Table(["id", "story", "depth", "dialogue"], dialogues),
        "test/by_depth": wandb.Table(["depth", *columns], depths),
        "switch_episodes": metrics.get("switch_episodes"),
    }
