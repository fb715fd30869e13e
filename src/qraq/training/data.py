"""The DataModule: freshly simulated problems for training, and fixed ones for validation and testing."""

import signal
import sys
from collections import UserList
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from numpy.typing import NDArray
from torch.utils.data import DataLoader, Dataset, DistributedSampler

from qraq.episodes.batch import Batch
from qraq.errors import require
from qraq.oracle.solution import Solution
from qraq.simulator.records import split_problems
from qraq.simulator.spec import DatasetSpec, load_spec
from qraq.simulator.stream import ProblemStream, derive_seed, fixed_split
from qraq.story.arrays import ProblemArrays
from qraq.training.growth import Growth, Stage, stages_of

_VALIDATION_SENTENCES = 12_000  # a batch
_MIN_ROUNDS = 10
# Named, since inside a joblib worker the default is loky's, which cannot start a loader's workers.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"


@dataclass(frozen=True)
class Schedule:
    """How a run's episodes are cut up. A round is one Lightning epoch, and ends with validation."""

    episodes: int
    batch_size: int  # over all ranks
    validate_every: int  # episodes
    early_validations: int = 0  # at a half, a quarter, ... of the first round
    ranks: int = 1

    def __post_init__(self) -> None:
        for name in ("episodes", "batch_size", "validate_every"):
            require(getattr(self, name) >= 1, name, "must be at least 1.")
        require(0 <= self.early_validations <= 20, "early_validations", "must be from 0 to 20.")
        require(self.batch_size % self.ranks == 0, "batch_size", "must be a multiple of trainer.devices.")

    @property
    def steps(self) -> int:
        return -(-self.episodes // self.batch_size)

    @property
    def round_length(self) -> int:
        return max(1, min(self.validate_every // self.batch_size, self.steps // _MIN_ROUNDS))

    def round_from(self, step: int) -> range:
        """The steps left in the round that ``step`` is in."""
        length = self.round_length
        early = [length >> n for n in range(self.early_validations + 1) if length >> n > step]
        return range(step, min((step // length + 1) * length, self.steps, *early))

    def episodes_by(self, step: int) -> int:
        """How many each rank has played before ``step``."""
        return -(-min(step * self.batch_size, self.episodes) // self.ranks)

    def all_episodes_by(self, step: int) -> int:
        return self.episodes_by(step) * self.ranks


@lru_cache(maxsize=2)
def _shuffled(size: int, seed: int, lap: int) -> NDArray[np.int64]:
    return np.random.default_rng(derive_seed("pool", seed, lap)).permutation(size)


class TrainingBatches(Dataset[Batch]):
    """The batch for each step. It depends on nothing read before, so resuming replays nothing."""

    def __init__(
        self,
        spec: DatasetSpec,
        schedule: Schedule,
        seed: int,
        rank: int,
        planned: bool = False,
        stages: Sequence[Stage] = (),
    ) -> None:
        self.schedule, self.seed, self.rank = schedule, seed, rank
        self.stream = ProblemStream(spec, "train", seed, rank, planned)
        self.easier = [(until, ProblemStream(own, "train", seed, rank, planned)) for until, own in stages]
        # A run shorter than its pool waits for no more of it than it can use.
        size = min(spec.train_size or 0, schedule.episodes)
        self.pool = fixed_split(replace(spec, train_size=size), "train", planned) if size else None

    def __getitem__(self, step: int) -> Batch:
        start, stop = self.schedule.episodes_by(step), self.schedule.episodes_by(step + 1)
        for until, stream in self.easier:
            if step < round(until * self.schedule.steps):
                return Batch.of(stream.read(start, stop))
        if self.pool is None:
            return Batch.of(self.stream.read(start, stop))
        laps, places = np.divmod(np.arange(start, stop) * self.schedule.ranks + self.rank, self.pool.size)
        rows = [
            _shuffled(self.pool.size, self.seed, int(lap))[places[laps == lap]] for lap in np.unique(laps)
        ]
        return Batch.of(self.pool.take(np.concatenate(rows)))


class _Round(DistributedSampler[int]):
    """The rest of the agent's round. Its base class tells Lightning that each rank has its own problems."""

    __len__ = None  # type: ignore[assignment]

    def __init__(self, steps: Callable[[], range]) -> None:
        self.steps = steps

    def __iter__(self) -> Iterator[int]:
        return iter(self.steps())


def ignore_stop_signals(*_: Any) -> None:
    """For a helper process: a scheduler signals the whole job, and the run needs its helpers to save."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)


class QraqData(pl.LightningDataModule):
    """``data`` is a dataset's name or its spec. The arguments are the settings of the same names."""

    def __init__(
        self,
        data: str | DatasetSpec = "alias",
        episodes: int = 100_000,
        batch_size: int = 128,
        validate_every: int = 50_000,
        early_validations: int = 0,
        seed: int = 0,
        loader_workers: int = 0,
        growth: Growth = 0.0,
    ) -> None:
        super().__init__()
        require(loader_workers >= 0, "loader_workers", "must be at least 0.")
        self.spec = load_spec(data) if isinstance(data, str) else data
        self.schedule = Schedule(episodes, batch_size, validate_every, early_validations)
        self.stages = stages_of(growth, self.spec)
        self.vocabulary, self.seed, self.workers = self.spec.vocabulary, seed, loader_workers

    def setup(self, stage: str) -> None:
        if stage == "fit" and self.trainer:
            self.agent: Any = self.trainer.lightning_module
            self.schedule = replace(self.schedule, ranks=self.trainer.world_size)
            rank, planned = self.trainer.global_rank, bool(self.agent.needs_plans)
            self.training = TrainingBatches(self.spec, self.schedule, self.seed, rank, planned, self.stages)

    @cached_property
    def validation(self) -> ProblemArrays:
        return fixed_split(self.spec, "validation")

    @cached_property
    def test(self) -> list[Solution]:
        return list(map(Solution, split_problems(self.spec, "test")))

    def sentences(self) -> torch.Tensor:
        """``[N, L]``: those of the first batch, for pre-training."""
        words = self.training[0].words.flatten(0, 1)
        return words[words[:, 0] > 0]

    def train_dataloader(self) -> DataLoader[Batch]:
        return DataLoader(
            self.training,
            None,
            sampler=_Round(lambda: self.schedule.round_from(self.agent.step)),
            num_workers=self.workers,
            persistent_workers=self.workers > 0,
            worker_init_fn=ignore_stop_signals,
            pin_memory=self.agent.device.type == "cuda",
            multiprocessing_context=_START_METHOD if self.workers else None,
        )

    def val_dataloader(self) -> UserList[Batch]:
        """Not a DataLoader, which Lightning would share out among the ranks."""
        size = max(1, _VALIDATION_SENTENCES // self.spec.sentences[1])
        starts = range(0, self.validation.size, size)
        return UserList(Batch.of(self.validation.take(slice(start, start + size))) for start in starts)

    def test_dataloader(self) -> UserList[list[Solution]]:
        return UserList([self.test])

    def transfer_batch_to_device(self, batch: Any, device: torch.device, dataloader_idx: int) -> Any:
        return batch.to(device) if isinstance(batch, Batch) else batch
