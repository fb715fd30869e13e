"""Which variables are relevant in every state of an episode, and how deep a problem is.

A reply can settle the answer exactly when its variable is in a minimal set ``D`` on which some remaining
reading differs from a reading with another answer. Sets of variables are bit masks, and a family of sets
is a bitset with one bit for each mask.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel, trailing_zeros

UNKNOWN_DEPTH = -1
# Within a word of a bitset, the masks that lack variable 0, 1, ... 5.
_LACKING = np.array([sum(1 << m for m in range(64) if not m >> v & 1) for v in range(6)], np.uint64)
_GATHER_BITS = np.uint64(0x0102040810204080)  # multiplies the low bit of each byte into the top byte


class Scratch(NamedTuple):
    differences: NDArray[np.uint16]
    seen: NDArray[np.uint8]  # a byte for each mask: quicker to set than a bit, and all 0 between readings
    family: NDArray[np.uint64]
    larger: NDArray[np.uint64]
    depths: NDArray[np.int8]

    @classmethod
    def sized(cls, variables: int, readings: int) -> "Scratch":
        words = max(1, (1 << variables) // 64)
        return cls(
            np.empty(readings, np.uint16),
            np.zeros(64 * words, np.uint8),
            np.empty(words, np.uint64),
            np.empty(words, np.uint64),
            np.empty(1 << variables, np.int8),
        )


@kernel
def _pack_and_clear(seen: NDArray, family: NDArray, words: int) -> None:
    eights = seen.view(np.uint64)
    for word in range(words):
        members = np.uint64(0)
        for byte in range(8):
            members |= (eights[8 * word + byte] * _GATHER_BITS) >> np.uint64(56) << np.uint64(8 * byte)
            eights[8 * word + byte] = 0
        family[word] = members


@kernel
def _keep_minimal(family: NDArray, larger: NDArray, variables: int, words: int) -> None:
    """Drop each set that contains another. ``larger`` gathers the strict supersets of the members."""
    for word in range(words):
        members, above = family[word], np.uint64(0)
        if members:
            for variable in range(min(variables, 6)):
                above |= ((members | above) & _LACKING[variable]) << np.uint64(1 << variable)
        larger[word] = above
    for variable in range(variables - 6):
        step = 1 << variable
        for block in range(0, words, 2 * step):
            for word in range(block, block + step):
                larger[word + step] |= family[word] | larger[word]
    for word in range(words):
        family[word] &= ~larger[word]


@kernel
def _find_minimal_sets(
    values: NDArray, answers: NDArray, variables: int, reading: int, scratch: Scratch
) -> int:
    """Leave in ``scratch.family`` the minimal sets ``D`` of one reading. Returns the words that it takes."""
    readings, differences, seen = len(answers), scratch.differences, scratch.seen
    for other in range(readings):
        differences[other] = 0
    for variable in range(variables):
        own, bit = values[variable, reading], np.uint16(1 << variable)
        for other in range(readings):
            differences[other] |= bit if values[variable, other] != own else np.uint16(0)
    answer = answers[reading]
    for other in range(readings):
        differences[other] = differences[other] if answers[other] != answer else np.uint16(0)
    for other in range(readings):
        seen[differences[other]] = 1
    seen[0] = 0
    words = max(1, 1 << variables >> 6)
    _pack_and_clear(seen, scratch.family, words)
    _keep_minimal(scratch.family, scratch.larger, variables, words)
    return words


@kernel
def fill_relevance(
    values: NDArray, answers: NDArray, variables: int, truth: NDArray, scratch: Scratch, table: NDArray
) -> None:
    """Set ``table[revealed]`` to the relevant variables once ``revealed`` have had their ``truth`` told."""
    everything = (1 << variables) - 1
    for state in range(everything + 1):
        table[state] = 0
    for reading in range(len(answers)):
        untrue = 0
        for variable in range(variables):
            untrue |= (values[variable, reading] != truth[variable]) << variable
        for word in range(_find_minimal_sets(values, answers, variables, reading, scratch)):
            members = scratch.family[word]
            while members:
                minimal = word << 6 | np.int64(trailing_zeros(members))
                table[everything & ~(minimal | untrue)] |= minimal
                members &= members - np.uint64(1)
    # What is relevant in a state was relevant with less revealed.
    for variable in range(variables):
        step = 1 << variable
        for block in range(0, everything + 1, 2 * step):
            for state in range(block, block + step):
                table[state] |= table[state + step]


@kernel
def find_depth(table: NDArray, variables: int, known: int, depths: NDArray) -> int:
    """The longest run of relevant queries; ``UNKNOWN_DEPTH`` if one may ask for a value outside ``known``."""
    for state in range((1 << variables) - 1, -1, -1):
        relevant, deepest = np.int64(table[state]), 0
        while relevant and deepest != UNKNOWN_DEPTH:
            bit = relevant & -relevant
            after = depths[state | bit] if bit & known else UNKNOWN_DEPTH
            deepest = UNKNOWN_DEPTH if after == UNKNOWN_DEPTH else max(deepest, after + 1)
            relevant ^= bit
        depths[state] = deepest
    return depths[0]


@kernel
def find_witnesses(values: NDArray, answers: NDArray, variables: int, scratch: Scratch, out: NDArray) -> None:
    """For each relevant variable, set its row of ``out`` to a reading, a ``D`` with it, and its size.

    Rows start at 0. The largest sets are kept, since they need the fewest other replies.
    """
    for reading in range(len(answers)):
        for word in range(_find_minimal_sets(values, answers, variables, reading, scratch)):
            members = scratch.family[word]
            while members:
                minimal, size = word << 6 | int(np.int64(trailing_zeros(members))), 0
                for variable in range(variables):
                    size += minimal >> variable & 1
                for variable in range(variables):
                    if minimal >> variable & 1 and size > out[variable, 2]:
                        out[variable, 0], out[variable, 1], out[variable, 2] = reading, minimal, size
                members &= members - np.uint64(1)
