"""The agent, data, callbacks and Trainer of a run, each built from its own settings."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import hydra
import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import ModelCheckpoint, ProgressBar
from pytorch_lightning.loggers.logger import DummyLogger
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities.exceptions import MisconfigurationException
from pytorch_lightning.utilities.warnings import PossibleUserWarning

from qraq.agents.base import Agent
from qraq.agents.plan import Plan
from qraq.building import construct, instantiate, whole_number
from qraq.errors import QraqError, require
from qraq.overrides import by_key, unknown_key
from qraq.simulator.spec import DatasetSpec
from qraq.simulator.stream import derive_seed
from qraq.training.callbacks.autosave import Autosave
from qraq.training.callbacks.curriculum import Curriculum
from qraq.training.callbacks.curves import Curves
from qraq.training.callbacks.selection import BestCheckpoint, LastCheckpoint, Patience
from qraq.training.checkpoint import WholeCheckpoints
from qraq.training.data import QraqData
from qraq.training.parent import inherit
from qraq.training.ranks import Rank

# The Trainer's other arguments would upset the count of episodes, the validations or the checkpoints.
_TRAINER_FIELDS = (
    *("accelerator", "devices", "precision", "gradient_clip_val", "gradient_clip_algorithm"),
    *("deterministic", "detect_anomaly", "profiler", "log_every_n_steps", "max_time"),
)
build_agent = Agent.from_config


def build_learning(config: dict[str, Any]) -> tuple[Agent, QraqData]:
    """An agent that is ready to train, and its data."""

    def pick(*names: str) -> dict[str, Any]:
        return {name: config[name] for name in names}

    spec, seed, parent = DatasetSpec.from_config(config["data"]), int(config["seed"]), config.get("parent")
    torch.default_generator.manual_seed(derive_seed("weights", seed))
    agent = inherit(config, spec.vocabulary) if parent else build_agent(config, spec.vocabulary)
    agent.tally.start()
    if type(agent).saw_labels and agent.objective != Agent.objective:
        for key in by_key(config["overrides"]):
            require(not key.startswith("reward"), key, "this model learns from labels, and uses no reward.")
    optimizer = partial(instantiate, "optimizer", config["optimizer"], torch.optim.Optimizer)
    switches = pick("lr_warm_up", "lr_decay", "fixed_shapes", "compile") | {"pretrain": not parent}
    agent.plan = construct("", Plan, switches, optimizer, config)
    agent.configure_optimizers()  # so that a bad setting is refused now
    sizes = pick("episodes", "batch_size", "validate_every", "early_validations", "growth", "loader_workers")
    # A run that goes on from another must not meet that run's problems again.
    sizes["seed"] = derive_seed(seed, parent["digest"]) if parent else seed
    return agent, construct("", QraqData, sizes, spec)


def _build_callback(name: str, node: Any, checkpoints: Path) -> pl.Callback:
    if isinstance(node, dict):  # an argument may have a _target_ too
        build = partial(hydra.utils.instantiate, _convert_="all")
        node = {key: build(value) if isinstance(value, dict) else value for key, value in node.items()}
    callback = instantiate(f"callbacks.{name}", node, pl.Callback)
    if isinstance(callback, ModelCheckpoint):  # by default it would follow the first logger
        callback.dirpath = callback.dirpath or str((checkpoints / name).resolve())
    return callback


class RunCallbacks:
    """Those that keep a run's folder as it is documented, around the user's own."""

    def __init__(self, folder: Path, objective: str, reward: Any, patience: Any, own: dict[str, Any]) -> None:
        curriculum = (reward or {}).get("curriculum") or {"max_share": 0}
        self.curriculum = construct("reward.curriculum", Curriculum, curriculum)
        last = folder / "checkpoints" / "last.ckpt"
        self.resume_from = last if last.exists() else None
        self.curves, self.best = Curves(), BestCheckpoint(last.parent, objective)
        self.own = [_build_callback(name, node, last.parent) for name, node in own.items() if node]
        self.all = [Autosave(last), self.curriculum, self.curves, *self.own, self.best]
        if patience is not None and whole_number("patience", patience, 0):
            self.all.append(Patience(objective, patience=int(patience), mode="max"))
        # After all others, so that it holds what they made of the round.
        self.all.append(LastCheckpoint(last.parent))


def build_trainer(fields: dict[str, Any], folder: Path, callbacks: list[Any], rank: Rank) -> pl.Trainer:
    for name in fields.keys() - set(_TRAINER_FIELDS):
        raise unknown_key(f"trainer.{name}", [f"trainer.{field}" for field in _TRAINER_FIELDS])
    usable = fields["accelerator"] == "cpu" or torch.accelerator.is_available()
    require(usable, "trainer.accelerator", "no GPU was found; use trainer=cpu.")
    ddp = DDPStrategy(find_unused_parameters=True, timeout=timedelta(minutes=10))
    trainer = partial(
        pl.Trainer,
        strategy=ddp if fields["devices"] > 1 else "auto",
        plugins=[rank, WholeCheckpoints()],
        callbacks=callbacks,
        logger=DummyLogger(),  # some callbacks refuse to run with none
        default_root_dir=folder,
        max_epochs=-1,
        num_sanity_val_steps=0,
        enable_model_summary=False,
        enable_progress_bar=any(isinstance(callback, ProgressBar) for callback in callbacks),
    )
    built: Any = construct("trainer", trainer, fields)
    require(built.precision == "32-true", "trainer.precision", "the agents need 32-true.")
    if fields.get("profiler"):
        built.profiler.dirpath, built.profiler.filename = folder, "profile"
    return built


@contextmanager
def quiet_lightning() -> Iterator[None]:
    """Leaves out its advice, and puts what it says of a bad setting in one line."""
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    logging.getLogger("pytorch_lightning.callbacks").setLevel(logging.INFO)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PossibleUserWarning)
        warnings.filterwarnings("ignore", ".*(LeafSpec|exists and is not empty).*")
        try:
            yield
        except (MisconfigurationException, RuntimeError) as error:
            if isinstance(error, RuntimeError) and not str(error).startswith("Early stopping"):
                raise
            raise QraqError(str(error)) from None
