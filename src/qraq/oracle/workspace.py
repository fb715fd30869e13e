"""The planner's working memory, and what it works out about each reading before it searches."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel
from qraq.story.problem import MAX_VARIABLES

MAX_STATES = 1_000_000
NO_CEILING = 1 << 30  # above any summed cost: 20,000 readings, 16 variables, 1,000 each
_WORDS = MAX_VARIABLES // 4  # each holds four 16-bit values


class Planner(NamedTuple):
    """Working memory. Row ``n`` of the last five belongs to the set that ``n`` queries led to."""

    values: NDArray[np.int16]  # [readings, MAX_VARIABLES]
    words: NDArray[np.uint64]  # the same memory, four values at a time
    answers: NDArray[np.int16]
    costs: NDArray[np.int64]
    summed: NDArray[np.int32]  # the cost of each set of the first eight variables, and then of the others
    cheapest: NDArray[np.int32]  # likewise, the least cost in it
    twins: NDArray[np.int16]  # for each reading, the first that has the same values
    needs: NDArray[np.int32]  # for each reading, the variables without which no replies can settle it
    memo: NDArray[np.int64]  # a key, then a lower bound on its total, then a bit for "exact"
    counters: NDArray[np.int64]
    budget: int
    order: NDArray[np.int16]  # readings; a set is a slice of its row
    ends: NDArray[np.int16]  # where each part of the latest split ends in the next row of ``order``
    keys: NDArray[np.int32]
    bounds: NDArray[np.int32]
    queue: NDArray[np.int64]  # each undecided variable under its lower bound, lowest first

    @classmethod
    def sized(cls, readings: int, budget: int = MAX_STATES) -> "Planner":
        levels, values = MAX_VARIABLES + 2, np.zeros((readings, MAX_VARIABLES), np.int16)
        return cls(
            values=values,
            words=values.view(np.uint64),
            answers=np.empty(readings, np.int16),
            costs=np.empty(MAX_VARIABLES, np.int64),
            summed=np.zeros(512, np.int32),
            cheapest=np.full(512, NO_CEILING, np.int32),
            twins=np.empty(readings, np.int16),
            needs=np.empty(readings, np.int32),
            memo=np.empty(1 << (2 * max(budget, readings)).bit_length(), np.int64),
            counters=np.zeros(4, np.int64),
            budget=budget,
            order=np.empty((levels, readings), np.int16),
            ends=np.empty((levels, readings), np.int16),
            keys=np.empty((levels, readings), np.int32),
            bounds=np.empty((levels, readings), np.int32),
            queue=np.empty((levels, MAX_VARIABLES), np.int64),
        )


@kernel
def power_of_two_above(number: int) -> int:
    power = 1
    while power <= number:
        power *= 2
    return power


@kernel
def _twin(planner: Planner, reading: int, mask: int) -> int:
    """The first reading seen that has the same values. The memo, not yet in use, is the hash table."""
    words, digest = planner.words, np.uint64(0)
    for word in range(_WORDS):
        digest = (digest + words[reading, word]) * np.uint64(0x9E3779B97F4A7C15)
        digest ^= digest >> np.uint64(32)
    slot = np.int64(digest >> np.uint64(16)) & mask
    while planner.memo[slot]:
        other, differences = planner.memo[slot] - 1, np.uint64(0)
        for word in range(_WORDS):
            differences |= words[other, word] ^ words[reading, word]
        if not differences:
            return int(other)
        slot = slot + 1 & mask
    planner.memo[slot] = reading + 1
    return reading


@kernel
def find_twins(planner: Planner, readings: int) -> None:
    """Set ``planner.twins`` for the readings taken in."""
    twins, mask = planner.twins, power_of_two_above(2 * readings) - 1
    for slot in range(mask + 1):
        planner.memo[slot] = 0
    for reading in range(readings):
        twins[reading] = _twin(planner, reading, mask)


@kernel
def find_needs(planner: Planner, readings: int, variable: int) -> None:
    """A reading needs a variable if it differs only there from a reading with another answer."""
    needs, answers, twins, kept = planner.needs, planner.answers, planner.twins, planner.order[1]
    for reading in range(readings):
        kept[reading], planner.values[reading, variable] = planner.values[reading, variable], 0
    find_twins(planner, readings)
    for reading in range(readings):
        needs[twins[reading]] |= (answers[twins[reading]] != answers[reading]) << variable
    for reading in range(readings):
        needs[reading] |= needs[twins[reading]] & 1 << variable
        planner.values[reading, variable] = kept[reading]


@kernel
def take_in(values: NDArray, answers: NDArray, variables: int, planner: Planner) -> None:
    for reading in range(len(answers)):
        for variable in range(MAX_VARIABLES):
            planner.values[reading, variable] = values[variable, reading] if variable < variables else 0
        planner.answers[reading], planner.order[0, reading] = answers[reading], reading
        planner.needs[reading] = 0
