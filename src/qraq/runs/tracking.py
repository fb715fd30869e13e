"""Logging to wandb: online when a key is set, otherwise offline, and never with a prompt."""

import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pytorch_lightning as pl
from pytorch_lightning.loggers import WandbLogger

from qraq.episodes.evaluation import Trajectory
from qraq.episodes.metrics import METRICS
from qraq.errors import QraqError, unknown_choice
from qraq.oracle.solution import Solution
from qraq.training.history import History

_DIALOGUES = 30
_MODES = ("online", "offline", "disabled")


def has_key() -> bool:
    import wandb
    from wandb.sdk.lib.wbauth import read_netrc_auth

    settings = wandb.setup().settings
    return bool(settings.api_key or settings.identity_token_file or read_netrc_auth(host=settings.base_url))


def choose_mode(asked: str | None) -> str:
    import wandb

    if asked is not None and asked not in _MODES:
        raise unknown_choice("logger.mode", asked, _MODES)
    mode = asked or wandb.setup().settings.mode  # WANDB_MODE and `wandb offline` end up there
    return "offline" if mode == "dryrun" or (mode == "online" and not has_key()) else mode


@contextmanager
def wandb_run(config: dict[str, Any], run_id: str, name: str) -> Iterator[WandbLogger | None]:
    """One wandb run, which shows as failed if the block raises."""
    options = config["logger"]
    if not options["enabled"]:
        yield None
        return
    folder = Path(config["run_dir"]).resolve()
    inside = str(folder / "wandb")
    # wandb reads these from the environment alone, and would otherwise write under the home folder.
    environment = {"WANDB_CACHE_DIR": inside, "WANDB_DATA_DIR": inside, "WANDB_ERROR_REPORTING": "false"}
    with patch.dict(os.environ, environment):
        import wandb

        status = 1
        try:
            mode = choose_mode(options["mode"])
            run = wandb.init(
                dir=folder,
                id=None if "WANDB_SWEEP_ID" in os.environ else run_id,
                resume="allow" if mode == "online" else None,
                mode=mode,  # type: ignore[arg-type]
                name=options["name"] or name,
                project=options["project"],
                entity=options["entity"],
                group=options["group"],
                config=config,
                settings=wandb.Settings(silent=mode != "online", console="off"),
            )
            run.define_metric("episodes")
            run.define_metric("*", step_metric="episodes")
            if mode == "offline":
                sync = f"wandb sync {shlex.quote(str(Path(run.dir).parent))}"
                print(f"wandb is logging offline. To upload the run: {sync}", file=sys.stderr)
            yield WandbLogger(experiment=run)
            status = 0
        except wandb.Error as error:
            raise QraqError(f"wandb: {error} To log offline instead, add logger.mode=offline.") from None
        finally:
            wandb.teardown(status)


class CurveLogger(pl.Callback):
    def __init__(self, logger: WandbLogger, history: History) -> None:
        self.run, self.history = logger.experiment, history

    def on_validation_end(self, trainer: pl.Trainer, agent: Any) -> None:
        # wandb drops a step below its own count, and users' self.log calls advance that count.
        self.run.log(self.history.rows[-1], step=max(agent.step, self.run.step), commit=True)


def dialogue(solution: Solution, trajectory: Trajectory) -> str:
    queries = zip(trajectory["queries"], trajectory["good"], strict=True)
    lines = [
        f"{name}? {solution.values.get(name, '-')} ({'good' if good else 'wasted'})" for name, good in queries
    ]
    verdict = "right" if trajectory["answer"] == solution.answer else f"wrong: {solution.answer}"
    return "\n".join([*lines, f"Answer: {trajectory['answer']} ({verdict})"])


def log_test(
    logger: WandbLogger,
    metrics: dict[str, Any],
    solutions: Sequence[Solution],
    trajectories: Sequence[Trajectory],
) -> None:
    import wandb

    run = logger.experiment
    samples = zip(solutions[:_DIALOGUES], trajectories, strict=False)
    dialogues = [[str(s.problem.id), s.problem.text(), s.depth, dialogue(s, line)] for s, line in samples]
    depths = [
        [int(d), part["problems"], part["trajectory_completeness"]] for d, part in metrics["by_depth"].items()
    ]
    run.log(
        {f"test/{name}": metrics[name] for name in (*METRICS, "mean_queries")}
        | {
            "test/dialogues": wandb.Table(["id", "story", "depth", "dialogue"], dialogues),
            "test/by_depth": wandb.Table(["depth", "problems", "trajectory_completeness"], depths),
        }
    )
    run.summary["switch_episodes"] = metrics.get("switch_episodes")
