"""The DataModule: freshly simulated problems for training, and fixed ones for validation."""

import sys
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pytorch_lightning as pl
from numpy.typing import NDArray
from torch.utils.data import DataLoader, Dataset

from qraq.episodes.batch import Batch
from qraq.simulator.records import as_problems
from qraq.simulator.spec import DatasetSpec
from qraq.simulator.stream import ProblemStream, derive_seed, fixed_split
from qraq.story.files import fingerprint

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
    ranks: int = 1

    @property
    def steps(self) -> int:
        return -(-self.episodes // self.batch_size)

    def round_from(self, step: int) -> range:
        """The steps left in the round that ``step`` is in."""
        length = max(1, min(self.validate_every // self.batch_size, self.steps // _MIN_ROUNDS))
        return range(step, min((step // length + 1) * length, self.steps))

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

    def __init__(self, spec: DatasetSpec, schedule: Schedule, seed: int, rank: int) -> None:
        self.schedule, self.seed, self.rank = schedule, seed, rank
        self.stream = ProblemStream(spec, "train", seed, rank)
        # A run shorter than its pool waits for no more of it than it can use.
        size = min(spec.train_size or 0, schedule.episodes)
        self.pool = fixed_split(replace(spec, train_size=size), "train") if size else None

    def __getitem__(self, step: int) -> Batch:
        start, stop = self.schedule.episodes_by(step), self.schedule.episodes_by(step + 1)
        if self.pool is None:
            return Batch.of(self.stream.read(start, stop))
        laps, places = np.divmod(np.arange(start, stop) * self.schedule.ranks + self.rank, self.pool.size)
        rows = [
            _shuffled(self.pool.size, self.seed, int(lap))[places[laps == lap]] for lap in np.unique(laps)
        ]
        return Batch.of(self.pool.take(np.concatenate(rows)))


def _as_it_is(batch: Any) -> Any:
    return batch


class QraqData(pl.LightningDataModule):
    def __init__(
        self, spec: DatasetSpec, schedule: Schedule, seed: int, rank: int = 0, workers: int = 0
    ) -> None:
        super().__init__()
        self.schedule, self.workers = schedule, workers
        self.training = TrainingBatches(spec, schedule, seed, rank)
        self.spec, self.validation = spec, fixed_split(spec, "validation")
        size = max(1, _VALIDATION_SENTENCES // spec.sentences[1])
        self.validation_batches = [
            Batch.of(self.validation.take(slice(start, start + size)))
            for start in range(0, self.validation.size, size)
        ]

    def validation_fingerprint(self) -> str:
        return fingerprint(as_problems(ProblemStream(self.spec, "validation"), self.validation, 0))

    def train_dataloader(self) -> DataLoader[Batch]:
        """The rest of the current round."""
        trainer: Any = self.trainer
        steps = self.schedule.round_from(trainer.lightning_module.step if trainer else 0)
        on_gpu = trainer is not None and trainer.strategy.root_device.type == "cuda"
        return DataLoader(
            self.training,
            None,
            sampler=steps,
            collate_fn=_as_it_is,
            num_workers=self.workers,
            pin_memory=on_gpu,
            multiprocessing_context=_START_METHOD if self.workers else None,
        )

    def val_dataloader(self) -> DataLoader[Batch]:
        return DataLoader(self.validation_batches, None, collate_fn=_as_it_is)  # type: ignore[arg-type]
