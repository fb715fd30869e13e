"""Endless, repeatable streams of problems, and the fixed splits that are their beginnings."""

import hashlib
import logging
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from qraq.errors import QraqError, require, unknown_choice
from qraq.simulator.chance import draw_distinct
from qraq.simulator.progress import with_progress
from qraq.simulator.sampler import FILLED, NO_TEXT_IN_SPLIT, PAUSED, Block, Sampler, fill_block
from qraq.simulator.spec import DatasetSpec, load_spec
from qraq.simulator.surface import SPLITS
from qraq.story.arrays import ProblemArrays

# Stories are sorted into the depths that a block wants, which wastes fewer than filling one place at a time.
BLOCK = 256
_SLOW = 5  # seconds of work on one block, after which the user hears why
Costed = tuple[ProblemArrays, NDArray[np.float64]]  # with their least costs, if they are planned


def derive_seed(*parts: object) -> int:
    """63 bits from any labels. Nearby seeds give unrelated results."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8], "little") >> 1


class _SampledBlocks:
    """The blocks of a dataset that draws all its own stories."""

    def __init__(self, spec: DatasetSpec, split: str, seed: int, rank: int, planned: bool) -> None:
        self.spec, self.split, self.seed, self.rank, self.planned = spec, split, seed, rank, planned
        self._sampler = Sampler.of(spec)
        self._latest: tuple[int, Block] | None = None

    def block(self, index: int, needed: int) -> Costed:
        if self._latest is None or self._latest[0] != index:
            seed = derive_seed(self.split, self.seed, self.rank, index)
            self._latest = index, Block.blank(self.spec, self._sampler, BLOCK, seed, self.planned)
        block, due = self._latest[1], None
        while (outcome := fill_block(self._sampler, block, SPLITS.index(self.split), needed)) == PAUSED:
            due = due or time.process_time() + _SLOW  # from the first pause, to leave out compiling
            if time.process_time() > due:
                drawn, due = np.count_nonzero(block.problems.rooms[:needed, 0]), due + _SLOW
                field, story = self._lacking(block)
                logging.getLogger(__name__).warning(
                    f"{field}: drawn {drawn} of the next {needed} problems; there is seldom a {story}."
                )
        if outcome == NO_TEXT_IN_SPLIT:
            raise QraqError(
                "data.names_in_vocabulary: too few different stories exist to keep the splits apart; "
                "allow more names or rooms."
            )
        if outcome != FILLED:
            raise QraqError("{}: found no {}.".format(*self._lacking(block)))
        return block.problems, block.least_costs

    def _lacking(self, block: Block) -> tuple[str, str]:
        """The field that is hard to meet, and the story that the block is waiting for."""
        spec = self.spec
        limits = (
            f"data.people={list(spec.people)}, data.sentences={list(spec.sentences)}, "
            f"data.variables={list(spec.variables)} and data.max_readings={spec.max_readings}"
        )
        if spec.depth:
            depths = np.flatnonzero(block.wanted)
            story = f"story of depth {min(depths, key=self._sampler.reached.__getitem__)} with"
            if spec.least_cost:
                story += f" data.least_cost={list(spec.least_cost)},"
                limits += "; to choose by least cost alone, set data.depth and data.depth_shares to null"
            return "data.depth", f"{story} {limits}"
        if spec.least_cost:
            return "data.least_cost", f"story with a least cost within {list(spec.least_cost)}, {limits}"
        return "data.max_readings", f"story with {limits}"


class _BlendedBlocks:
    """Each block has its share of each dataset in ``spec.blend``. The rest are the spec's own stories."""

    def __init__(self, spec: DatasetSpec, split: str, seed: int, rank: int, planned: bool) -> None:
        self.spec, self.planned, self._seed = spec, planned, derive_seed(split, seed, rank)
        parts = [*map(load_spec, spec.blend), replace(spec, blend=())]
        self._streams = [
            ProblemStream(part, split, derive_seed(seed, number), rank, planned)
            for number, part in enumerate(parts)
        ]
        self._ends = [round(BLOCK * share) for share in accumulate(spec.blend_shares)]
        self._latest: tuple[int, Costed] | None = None

    def block(self, index: int, needed: int) -> Costed:
        if self._latest is None or self._latest[0] != index:
            self._latest = index, self._blended(index)
        return self._latest[1]

    def _blended(self, index: int) -> Costed:
        blended, least_costs = ProblemArrays.blank(BLOCK, *self.spec.shape, self.planned), np.zeros(BLOCK)
        order = np.empty(BLOCK, np.int32)
        draw_distinct(np.array([derive_seed(self._seed, index)], np.uint64), order, BLOCK, BLOCK)
        for stream, places in zip(self._streams, np.split(order, self._ends), strict=True):
            for problems, costs in stream.costed_blocks(index * len(places), (index + 1) * len(places)):
                rows, places = np.split(places, [problems.size])
                least_costs[rows] = costs
                for field in ProblemArrays._fields:
                    part = getattr(problems, field)
                    getattr(blended, field)[(rows, *map(slice, part.shape[1:]))] = part
        return blended, least_costs


class ProblemStream:
    """Problem ``i`` depends on the spec, split, seed and rank alone, so reading can start anywhere.

    If ``planned``, the same problems come with their best queries.
    """

    def __init__(
        self, spec: DatasetSpec, split: str = "train", seed: int = 0, rank: int = 0, planned: bool = False
    ) -> None:
        if split not in SPLITS:
            raise unknown_choice("split", split, SPLITS)
        require(isinstance(seed, Integral), "seed", f"must be a whole number, not {seed!r}.")
        self.spec, self.split, self.seed, self.rank, self.planned = spec, split, int(seed), rank, planned
        source = _BlendedBlocks if spec.blend else _SampledBlocks
        self._source: _BlendedBlocks | _SampledBlocks = source(spec, split, self.seed, rank, planned)

    def costed_blocks(self, start: int, stop: int, progress: bool = False) -> Iterator[Costed]:
        """Problems ``start`` to ``stop``, a few at a time, with their least costs if they are planned."""
        firsts = range(start - start % BLOCK, stop, BLOCK)
        for first in (
            with_progress(firsts, f"Drawing {self.spec.name} ({self.split})") if progress else firsts
        ):
            rows = slice(max(start - first, 0), min(stop - first, BLOCK))
            problems, least_costs = self._source.block(first // BLOCK, rows.stop)
            yield problems.take(rows), least_costs[rows]

    def blocks(self, start: int, stop: int, progress: bool = False) -> Iterator[ProblemArrays]:
        return (problems for problems, _ in self.costed_blocks(start, stop, progress))

    def read(self, start: int, stop: int, progress: bool = False) -> ProblemArrays:
        return ProblemArrays.join(list(self.blocks(start, stop, progress)))


def fixed_split(spec: DatasetSpec, split: str, planned: bool = False) -> ProblemArrays:
    """The validation set, the test set or the fixed training pool: the same whatever the training seed."""
    return ProblemStream(spec, split, planned=planned).read(0, spec.size_of(split), progress=True)
