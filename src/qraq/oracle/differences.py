"""The minimal sets of variables on which a reading differs from those with other answers.

Comparing every two readings is quadratic, but readings share their parts. So each is cut into a *head*, its
first few values, and a *tail*, the rest with its answer. Heads are compared with heads and tails with tails.

Only undecided variables get a bit in a set. A family of sets is a bitset with one bit for each mask.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel

_WORD = 6  # variables whose sets fit in one word of a family
_LANES = 32  # loops run on to a multiple of this, since a ragged end costs more than the rest
_FEW_WORDS = 4
# Within a word, the masks that lack variable 0, 1, ... 5.
_LACKING = np.array([sum(1 << m for m in range(64) if not m >> v & 1) for v in range(_WORD)], np.uint64)


class Scratch(NamedTuple):
    undecided: NDArray[np.int64]  # the variables on which the readings differ
    widened: NDArray[np.uint16]  # each set of those, as a set of all the variables
    parts: NDArray[np.int16]  # [undecided variable, head or tail], and then a row for each tail's answer
    head_of: NDArray[np.uint16]
    tail_of: NDArray[np.uint16]
    slots: NDArray[np.uint16]  # a hash table of the tails
    differences: NDArray[np.uint16]
    by_tail: NDArray[np.uint64]  # the sets on which the current head differs from those that precede a tail
    family: NDArray[np.uint64]
    larger: NDArray[np.uint64]
    table: NDArray[np.uint16]
    depths: NDArray[np.int8]

    @classmethod
    def sized(cls, variables: int, readings: int) -> "Scratch":
        words, readings = max(1, 1 << variables >> _WORD), readings + _LANES
        return cls(
            undecided=np.empty(variables, np.int64),
            widened=np.empty(1 << variables, np.uint16),
            parts=np.empty((variables + 1, readings), np.int16),
            head_of=np.empty(readings, np.uint16),
            tail_of=np.empty(readings, np.uint16),
            slots=np.empty(4 * readings + 2, np.uint16),
            differences=np.empty(readings, np.uint16),
            by_tail=np.empty(readings, np.uint64),
            family=np.empty(words, np.uint64),
            larger=np.empty(words, np.uint64),
            table=np.empty(1 << variables, np.uint16),
            depths=np.empty(1 << variables, np.int8),
        )


class Shape(NamedTuple):
    readings: int
    undecided: int
    cut: int  # how many variables a head has
    heads: int
    tails: int


@kernel
def all_equal(numbers: NDArray) -> bool:
    index = 1
    while index < len(numbers) and numbers[index] == numbers[0]:
        index += 1
    return index >= len(numbers)


@kernel
def _same_part(parts: NDArray, start: int, stop: int, first: int, second: int) -> bool:
    differences = 0
    for place in range(start, stop):
        differences |= parts[place, first] ^ parts[place, second]
    return differences == 0


@standalone_kernel
def prepare(values: NDArray, answers: NDArray, variables: int, scratch: Scratch) -> Shape:
    """List the undecided variables, the heads and the tails."""
    parts, slots, widened, readings = scratch.parts, scratch.slots, scratch.widened, len(answers)
    widened[0] = undecided = 0
    for variable in range(variables):
        if not all_equal(values[variable, :readings]):
            for members in range(1 << undecided):
                widened[members + (1 << undecided)] = widened[members] | 1 << variable
            scratch.undecided[undecided] = variable
            undecided += 1
    # Late variables tend to have the most candidates, so a short tail evens out the two counts.
    cut, heads, tails, size = min(_WORD, undecided * 3 // 4), 0, 0, 2
    while size < 2 * readings:
        size *= 2
    for slot in range(size):
        slots[slot] = 0
    for reading in range(readings):
        for place in range(cut):
            parts[place, heads] = values[scratch.undecided[place], reading]
        # Readings are listed in order, so equal heads are mostly neighbours. Missing a pair costs only time.
        heads += heads == 0 or not _same_part(parts, 0, cut, heads - 1, heads)
        parts[undecided, tails] = answers[reading]
        digest = np.int64(answers[reading])
        for place in range(cut, undecided):
            parts[place, tails] = values[scratch.undecided[place], reading]
            digest = digest * 61 + parts[place, tails]
        slot = int(digest * 0x9E3779B1 >> 15 & size - 1)
        while slots[slot] and not _same_part(parts, cut, undecided + 1, slots[slot] - 1, tails):
            slot = slot + 1 & size - 1
        if not slots[slot]:
            tails += 1
            slots[slot] = tails
        scratch.head_of[reading], scratch.tail_of[reading] = heads - 1, slots[slot] - 1
    return Shape(readings, undecided, cut, heads, tails)


@kernel
def _padded(count: int, lanes: int) -> int:
    return count + lanes - 1 & -lanes


@kernel
def _compare(parts: NDArray, start: int, stop: int, own: int, differences: NDArray) -> None:
    """Set, for each head or each tail, the variables on which it differs from ``own``."""
    for other in range(len(differences)):
        differences[other] = 0
    for place in range(start, stop):
        value, bit = parts[place, own], np.uint16(1 << place)
        for other in range(len(differences)):
            differences[other] |= bit if parts[place, other] != value else np.uint16(0)


@kernel
def _keep_minimal(family: NDArray, larger: NDArray, variables: int, words: int) -> None:
    """Drop each set that contains another. ``larger`` gathers the strict supersets of the members."""
    for word in range(words):
        members, above = family[word], np.uint64(0)
        for variable in range(_WORD):
            above |= ((members | above) & _LACKING[variable]) << np.uint64(1 << variable)
        larger[word] = above
    for variable in range(variables - _WORD):
        step = np.uint64(1 << variable)
        for pair in range(np.uint64(words // 2)):
            lacking = pair + (pair & -step)  # with a 0 let in at this variable's bit
            larger[lacking + step] |= family[lacking] | larger[lacking]
    for word in range(words):
        family[word] &= ~larger[word]


@kernel
def _gather(scratch: Scratch, answers: NDArray, answer: int, words: int) -> None:
    """Fill the family from the tails that have another answer."""
    family, by_tail, differences = scratch.family, scratch.by_tail, scratch.differences
    for word in range(words):
        sets = np.uint64(0)
        for other in range(len(answers) if words <= _FEW_WORDS else 0):  # a vector at a time
            offset = np.uint64(differences[other])
            belongs = (answers[other] != answer) & (offset >> np.uint64(_WORD) == np.uint64(word))
            sets |= (by_tail[other] & -np.uint64(belongs)) << (offset & np.uint64(63))
        family[word] = sets
    for other in range(0 if words <= _FEW_WORDS else len(answers)):
        sets, offset = by_tail[other] * np.uint64(answers[other] != answer), np.uint64(differences[other])
        family[offset >> np.uint64(_WORD)] |= sets << (offset & np.uint64(63))


@kernel
def find_minimal_sets(reading: int, shape: Shape, scratch: Scratch) -> int:
    """Leave a reading's minimal sets in ``scratch.family``, and return the words that it takes.

    Call it for each reading in turn, since those with one head share their work.
    """
    parts, differences, by_tail, family = scratch.parts, scratch.differences, scratch.by_tail, scratch.family
    head, tail = scratch.head_of[reading], scratch.tail_of[reading]
    heads, tails = _padded(shape.heads, _LANES), _padded(shape.tails, _LANES)
    if reading == 0 or head != scratch.head_of[reading - 1]:
        _compare(parts, 0, shape.cut, head, differences[:heads])
        for other in range(tails):
            by_tail[other] = 0
        for other in range(shape.readings):
            by_tail[scratch.tail_of[other]] |= np.uint64(1) << np.uint64(differences[scratch.head_of[other]])
    _compare(parts, shape.cut, shape.undecided, tail, differences[:tails])
    words, answers = max(1, 1 << shape.undecided >> _WORD), parts[shape.undecided]
    _gather(scratch, answers[: _padded(shape.tails, _LANES // 4)], answers[tail], words)
    _keep_minimal(family, scratch.larger, shape.undecided, words)
    return words
