"""Opening the loggers that a config names."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from pytorch_lightning.loggers import Logger, WandbLogger
from pytorch_lightning.utilities import rank_zero_only

from qraq.building import find_class, instantiate
from qraq.runs.folder import Run
from qraq.runs.tracking import wandb_run


class Wandb(WandbLogger):
    """Lightning's would prompt for a key, never finish its run, and count steps from 0 on resuming."""

    def log_metrics(self, metrics: Mapping[str, float], step: int | None = None) -> None:
        # wandb drops a step below its own count.
        self.experiment.log(dict(metrics), step=max((step or 0) + 1, self.experiment.step), commit=True)


@contextmanager
def open_loggers(config: dict[str, Any], run: Run, title: str) -> Iterator[list[Logger]]:
    """Only rank 0 comes here, whatever ``RANK`` or ``SLURM_PROCID`` led Lightning to think."""
    rank_zero_only.rank = 0  # type: ignore[attr-defined]
    loggers: list[Logger] = []
    with ExitStack() as stack:
        for name, node in config["logger"].items():
            if not isinstance(node, dict):
                continue  # a setting that a logger's node points at
            target = find_class(f"logger.{name}", node, Logger)  # type: ignore[type-abstract]
            if target is Wandb:
                options = {key: value for key, value in node.items() if key != "_target_"}
                loggers.append(Wandb(experiment=stack.enter_context(wandb_run(options, run, title, config))))
                continue
            place = (
                {"save_dir": str(run.folder)} if "save_dir" in inspect.signature(target).parameters else {}
            )
            loggers.append(instantiate(f"logger.{name}", place | node, target))
            loggers[-1].log_hyperparams(config)
            stack.push(lambda error, *_, own=loggers[-1]: own.finalize("failed" if error else "success"))
        yield loggers
