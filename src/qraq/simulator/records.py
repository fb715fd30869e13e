"""Simulated problems as text."""

import math
from collections.abc import Iterator
from functools import lru_cache
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qraq.simulator.spec import DatasetSpec
from qraq.simulator.stream import BLOCK, ProblemStream
from qraq.story.arrays import ROW, ProblemArrays
from qraq.story.problem import CLOSED, Problem
from qraq.story.sentences import Sentence, write_sentence
from qraq.story.vocabulary import ID_BITS, SPELLING

_SHIFTS = [ID_BITS * column for column in range(ROW)]


def _packed(arrays: ProblemArrays) -> list[list[int]]:
    """One number for each sentence, so that its text can be looked up; 0 for padding."""
    packed: list[list[int]] = (arrays.sentences @ (1 << np.array(_SHIFTS))).tolist()
    return packed


@lru_cache(maxsize=1 << 16)
def _sentence(packed: int) -> Sentence:
    wording, *ids = (packed >> shift & (1 << ID_BITS) - 1 for shift in _SHIFTS)
    return Sentence(wording, *(SPELLING[word] for word in ids))


@lru_cache(maxsize=1 << 16)
def _text(packed: int) -> str:
    return write_sentence(_sentence(packed))


def _truths(arrays: ProblemArrays) -> Iterator[dict[str, str]]:
    """Nobody can tell a closed variable's value, so it is left out."""
    for variables, values in zip(arrays.variables.tolist(), arrays.values.tolist(), strict=True):
        pairs = zip(variables, values, strict=True)
        yield {SPELLING[name]: SPELLING[value] for name, value in pairs if name != value}


def _costs(arrays: ProblemArrays) -> Iterator[dict[str, int]]:
    for variables, costs in zip(arrays.variables.tolist(), arrays.costs.tolist(), strict=True):
        yield {SPELLING[name]: cost for name, cost in zip(variables, costs, strict=True) if name}


def _named(variables: list[int], mask: int) -> list[str]:
    return sorted([SPELLING[name] for slot, name in enumerate(variables) if mask >> slot & 1])


def _id_prefix(stream: ProblemStream) -> str:
    if stream.split == "train":
        return f"{stream.spec.name}-{stream.seed}"
    return f"{stream.spec.name}-{stream.split}" + (f"-{stream.seed}" if stream.seed else "")


def as_problems(stream: ProblemStream, arrays: ProblemArrays, start: int) -> Iterator[Problem]:
    prefix, costs = _id_prefix(stream), _costs(arrays)
    for index, ((question, *story), truth) in enumerate(
        zip(_packed(arrays), _truths(arrays), strict=True), start
    ):
        yield Problem(
            tuple(map(_sentence, filter(None, story))),
            _sentence(question),
            truth,
            f"{prefix}-{index}",
            costs=next(costs) if stream.spec.weighs_costs else {},
        )


def problems(stream: ProblemStream, count: int, progress: bool = False) -> Iterator[Problem]:
    for block, arrays in enumerate(stream.blocks(0, count, progress)):
        yield from as_problems(stream, arrays, block * BLOCK)


def split_problems(spec: DatasetSpec, split: str) -> Iterator[Problem]:
    return problems(ProblemStream(spec, split), spec.size_of(split), progress=True)


def records(stream: ProblemStream, count: int, progress: bool = False) -> Iterator[dict[str, Any]]:
    """The lines of a problem file, with costs and plans if the dataset weighs costs."""
    if stream.spec.weighs_costs:
        stream = ProblemStream(stream.spec, stream.split, stream.seed, stream.rank, planned=True)
    prefix = _id_prefix(stream)
    for block, (arrays, least_costs) in enumerate(stream.costed_blocks(0, count, progress)):
        labelled = _labelled(arrays, prefix, block * BLOCK)
        yield from map(or_, labelled, _plans(arrays, least_costs)) if stream.planned else labelled


def _labelled(arrays: ProblemArrays, prefix: str, start: int) -> Iterator[dict[str, Any]]:
    columns = (
        arrays.ages.max(axis=1),
        arrays.variables,
        arrays.rooms,
        arrays.possible,
        arrays.answer,
        arrays.relevance[:, 0],
        arrays.depth,
    )
    rows = zip(_packed(arrays), _truths(arrays), *(column.tolist() for column in columns), strict=True)
    for index, row in enumerate(rows, start):
        (question, *story), truth, events, variables, rooms, possible, answer, relevant, depth = row
        texts = list(map(_text, filter(None, story)))
        yield {
            "id": f"{prefix}-{index}",
            "context": texts[:-events],
            "events": texts[-events:],
            "question": _text(question),
            "truth": truth,
            "answer": SPELLING[rooms[answer]],
            "possible_answers": sorted([SPELLING[r] for r, yes in zip(rooms, possible, strict=True) if yes]),
            "relevant": _named(variables, relevant),
            "depth": depth,
        }


def _plans(arrays: ProblemArrays, least_costs: NDArray[np.float64]) -> Iterator[dict[str, Any]]:
    columns = (arrays.variables, least_costs, arrays.best[:, 0])
    for costs, variables, least_cost, best in zip(
        _costs(arrays), *(c.tolist() for c in columns), strict=True
    ):
        planned = not math.isnan(least_cost)
        yield {
            "costs": {name: "closed" if cost == CLOSED else cost for name, cost in costs.items()},
            "least_cost": least_cost if planned else None,
            "best_queries": _named(variables, best) if planned else None,
        }
