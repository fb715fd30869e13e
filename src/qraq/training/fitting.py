"""The agent, data, callbacks and Trainer of one rank, put together from a config."""

import logging
import warnings
from datetime import timedelta
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from lightning_fabric.utilities.exceptions import MisconfigurationException
from pytorch_lightning.loggers import WandbLogger
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities.warnings import PossibleUserWarning

from qraq.agents.base import Plan
from qraq.errors import QraqError, require, unknown_choice
from qraq.runs.tracking import CurveLogger
from qraq.simulator.spec import DatasetSpec
from qraq.simulator.stream import derive_seed
from qraq.training.assembly import build_agent, construct, optimizer_factory
from qraq.training.checkpoint import WholeCheckpoints, header, read_checkpoint
from qraq.training.curriculum import Curriculum
from qraq.training.data import QraqData, Schedule
from qraq.training.history import History
from qraq.training.interruption import Interruption
from qraq.training.keeper import Keeper
from qraq.training.process import tune_process
from qraq.training.progress import ProgressReport
from qraq.training.ranks import Rank

# The Trainer's other arguments would upset the count of episodes, the validations or the checkpoints.
_TRAINER_FIELDS = (
    *("accelerator", "devices", "precision", "gradient_clip_val", "gradient_clip_algorithm"),
    *("deterministic", "detect_anomaly", "profiler", "log_every_n_steps"),
)


def whole_number(name: str, value: Any, least: int) -> int:
    """Takes ``1e6`` too, which Hydra reads as a float."""
    valid = (type(value) is int or (type(value) is float and value.is_integer())) and value >= least
    require(valid, name, f"must be a whole number, at least {least}, not {value!r}.")
    return int(value)


def _schedule(config: dict[str, Any]) -> Schedule:
    sizes = {n: whole_number(n, config[n], 1) for n in ("episodes", "batch_size", "validate_every")}
    schedule = Schedule(**sizes, ranks=whole_number("trainer.devices", config["trainer"]["devices"], 1))
    require(schedule.batch_size % schedule.ranks == 0, "batch_size", "must be a multiple of trainer.devices.")
    return schedule


class Fitting:
    """Building one checks the whole config and writes nothing."""

    def __init__(self, config: dict[str, Any], started: float, rank: int = 0) -> None:
        tune_process(whole_number("threads", config["threads"], 1))
        self.config, self.folder = config, Path(config["run_dir"])
        self.spec, self.schedule = DatasetSpec.from_config(config["data"]), _schedule(config)
        seed = whole_number("seed", config["seed"], 0)
        whole_number("patience", config["patience"] or 0, 0)
        torch.default_generator.manual_seed(derive_seed("weights", seed))
        self.agent = build_agent(config, self.spec.vocabulary)
        switches = {name: config[name] for name in ("lr_decay", "fixed_shapes", "compile")}
        self.agent.plan = construct(
            "config", Plan, switches, optimizer_factory(config), self.schedule.steps, seed
        )
        self.agent.configure_optimizers()
        self.curriculum = construct(
            "reward.curriculum", Curriculum, (config["reward"] or {}).get("curriculum") or {}
        )
        on_cpu = config["trainer"]["accelerator"] == "cpu"
        require(
            on_cpu or torch.accelerator.is_available(),
            "trainer.accelerator",
            "no GPU was found; use trainer=cpu.",
        )
        for name in config["trainer"]:
            if name not in _TRAINER_FIELDS:
                raise unknown_choice("field of trainer", name, _TRAINER_FIELDS)
        workers = whole_number("loader_workers", config["loader_workers"], 0)
        self.data = QraqData(self.spec, self.schedule, seed, rank, workers)
        self.history = History(self.schedule, self.curriculum, self.folder, started)

    @property
    def title(self) -> str:
        return f"{self.config['model']['name']}-{self.spec.name}-seed{self.config['seed']}"

    def fit(self, rank: Rank, interruption: Interruption, logger: WandbLogger | None = None) -> Keeper:
        checkpoints = self.folder / "checkpoints"
        checkpoints.mkdir(exist_ok=True)
        description = header(self.config, self.spec.vocabulary)
        keeper = Keeper(checkpoints, description, self.history, interruption, self.config["patience"])
        # A round is recorded before anything acts on it, and logged only once it is saved.
        callbacks: list[pl.Callback] = [self.history, self.curriculum, keeper]
        callbacks += [CurveLogger(logger, self.history)] if logger else []
        callbacks += [ProgressReport(self.title, self.history)] if rank.number == 0 else []
        last = checkpoints / "last.ckpt"
        if last.exists():
            states = read_checkpoint(last)["callbacks"]
            for callback in (self.history, self.curriculum, keeper):
                callback.load_state_dict(states[callback.state_key])
        else:
            words = self.data.training[0].words.flatten(0, 1)
            self.agent.network.pretrain(words[words[:, 0] > 0])
        if not keeper.finished:
            logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
            logging.getLogger("lightning_fabric").setLevel(logging.WARNING)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", PossibleUserWarning)
                warnings.filterwarnings("ignore", ".*LeafSpec.*")
                trainer = self._trainer(rank, callbacks, logger)
                trainer.fit(
                    self.agent, self.data, ckpt_path=last if last.exists() else None, weights_only=True
                )
            self.history.catch_up(trainer)
        return keeper

    def _trainer(self, rank: Rank, callbacks: list[pl.Callback], logger: WandbLogger | None) -> pl.Trainer:
        several = self.schedule.ranks > 1
        ours: dict[str, Any] = {
            "strategy": DDPStrategy(find_unused_parameters=True, timeout=timedelta(minutes=10))
            if several
            else "auto",
            "plugins": [rank, WholeCheckpoints()],
            "callbacks": callbacks,
            "logger": logger or False,
            "default_root_dir": self.folder,
            "max_epochs": -1,
            "reload_dataloaders_every_n_epochs": 1,
            "num_sanity_val_steps": 0,
            "use_distributed_sampler": False,
            "enable_checkpointing": False,
            "enable_model_summary": False,
            "enable_progress_bar": False,
        }
        try:
            return pl.Trainer(**ours, **self.config["trainer"])
        except (MisconfigurationException, TypeError, ValueError) as error:
            raise QraqError(f"trainer: {error}") from None
