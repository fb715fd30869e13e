"""Endless, repeatable streams of problems, and the fixed splits that are their beginnings."""

import hashlib
from collections.abc import Iterator

import numpy as np

from qraq.errors import QraqError, unknown_choice
from qraq.simulator.sampler import NO_FAILURE, NO_TEXT_IN_SPLIT, Sampler, fill_block
from qraq.simulator.spec import DatasetSpec
from qraq.simulator.surface import SPLITS
from qraq.story.arrays import ProblemArrays

# Stories are sorted into the depths that a block wants, which wastes fewer than filling one place at a time.
BLOCK = 256


def derive_seed(*parts: object) -> int:
    """63 bits from any labels. Nearby seeds give unrelated results."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8], "little") >> 1


class ProblemStream:
    """Problem ``i`` depends on the spec, split, seed and rank alone, so reading can start anywhere."""

    def __init__(self, spec: DatasetSpec, split: str = "train", seed: int = 0, rank: int = 0) -> None:
        if split not in SPLITS:
            raise unknown_choice("split", split, SPLITS)
        self.spec, self.split, self.seed = spec, split, seed
        self._key = (split, seed, rank)
        self._sampler = Sampler.of(spec)
        self._latest: tuple[int, ProblemArrays] | None = None

    def _block(self, index: int) -> ProblemArrays:
        if self._latest is None or self._latest[0] != index:
            spec = self.spec
            block = ProblemArrays.blank(BLOCK, spec.sentences[1], spec.variables[1], spec.rooms[1])
            state = np.array([derive_seed(*self._key, index)], np.uint64)
            failure = fill_block(state, self._sampler, SPLITS.index(self.split), block)
            if failure != NO_FAILURE:
                raise self._explain(failure)
            self._latest = index, block
        return self._latest[1]

    def _explain(self, failure: int) -> QraqError:
        if failure == NO_TEXT_IN_SPLIT:
            return QraqError(
                "data.names_in_vocabulary: too few different stories exist to keep the splits apart; "
                "allow more names or rooms."
            )
        spec = self.spec
        return QraqError(
            f"data.depth: found no story of depth {failure} with data.people={list(spec.people)}, "
            f"data.sentences={list(spec.sentences)}, data.variables={list(spec.variables)} "
            f"and data.max_readings={spec.max_readings}."
        )

    def blocks(self, start: int, stop: int) -> Iterator[ProblemArrays]:
        """Problems ``start`` to ``stop``, a few at a time."""
        for index in range(start // BLOCK, -(-stop // BLOCK)):
            yield self._block(index).take(slice(max(start - index * BLOCK, 0), stop - index * BLOCK))

    def read(self, start: int, stop: int) -> ProblemArrays:
        return ProblemArrays.join(list(self.blocks(start, stop)))


def fixed_split(spec: DatasetSpec, split: str) -> ProblemArrays:
    """The validation set, the test set or the fixed training pool: the same whatever the training seed."""
    return ProblemStream(spec, split).read(0, spec.size_of(split))
