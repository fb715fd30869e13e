"""Simulated problems as text."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from qraq.simulator.spec import DatasetSpec
from qraq.simulator.stream import BLOCK, ProblemStream
from qraq.story.arrays import ROW, ProblemArrays
from qraq.story.problem import Problem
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
    for variables, values in zip(arrays.variables.tolist(), arrays.values.tolist(), strict=True):
        yield {SPELLING[name]: SPELLING[value] for name, value in zip(variables, values, strict=True) if name}


def _id_prefix(stream: ProblemStream) -> str:
    if stream.split == "train":
        return f"{stream.spec.name}-{stream.seed}"
    return f"{stream.spec.name}-{stream.split}" + (f"-{stream.seed}" if stream.seed else "")


def as_problems(stream: ProblemStream, arrays: ProblemArrays, start: int) -> Iterator[Problem]:
    prefix = _id_prefix(stream)
    for index, ((question, *story), truth) in enumerate(
        zip(_packed(arrays), _truths(arrays), strict=True), start
    ):
        yield Problem(
            tuple(map(_sentence, filter(None, story))), _sentence(question), truth, f"{prefix}-{index}"
        )


def problems(stream: ProblemStream, count: int) -> Iterator[Problem]:
    for block, arrays in enumerate(stream.blocks(0, count)):
        yield from as_problems(stream, arrays, block * BLOCK)


def split_problems(spec: DatasetSpec, split: str) -> Iterator[Problem]:
    return problems(ProblemStream(spec, split), spec.size_of(split))


def records(stream: ProblemStream, count: int) -> Iterator[dict[str, Any]]:
    """The lines of a problem file."""
    prefix, index = _id_prefix(stream), 0
    for arrays in stream.blocks(0, count):
        columns = (
            arrays.ages.max(axis=1),
            arrays.rooms,
            arrays.possible,
            arrays.answer,
            arrays.relevance[:, 0],
        )
        for (question, *story), truth, depth, events, rooms, possible, answer, relevant in zip(
            _packed(arrays),
            _truths(arrays),
            arrays.depth.tolist(),
            *(c.tolist() for c in columns),
            strict=True,
        ):
            texts = list(map(_text, filter(None, story)))
            yield {
                "id": f"{prefix}-{index}",
                "context": texts[:-events],
                "events": texts[-events:],
                "question": _text(question),
                "truth": truth,
                "answer": SPELLING[rooms[answer]],
                "possible_answers": sorted(
                    [SPELLING[r] for r, yes in zip(rooms, possible, strict=True) if yes]
                ),
                "relevant": sorted([name for slot, name in enumerate(truth) if relevant >> slot & 1]),
                "depth": depth,
            }
            index += 1
