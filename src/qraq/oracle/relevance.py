"""Which variables are relevant in every state of an episode, and how deep a problem is.

A reply can settle the answer exactly when its variable is in a minimal set ``D`` on which some remaining
reading differs from a reading with another answer. Sets of variables are bit masks.
"""

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel, trailing_zeros
from qraq.oracle.differences import Scratch, find_minimal_sets, prepare

__all__ = ["UNKNOWN_DEPTH", "Scratch", "fill_relevance", "find_depth", "find_witnesses"]

UNKNOWN_DEPTH = -1


@standalone_kernel
def fill_relevance(
    values: NDArray, answers: NDArray, variables: int, truth: NDArray, scratch: Scratch, table: NDArray
) -> None:
    """Set ``table[revealed]`` to the relevant variables once ``revealed`` have had their ``truth`` told."""
    shape, narrow = prepare(values, answers, variables, scratch), scratch.table
    everything = (1 << shape.undecided) - 1
    for state in range(everything + 1):
        narrow[state] = 0
    for reading in range(len(answers)):
        untrue = 0
        for place in range(shape.undecided):
            variable = scratch.undecided[place]
            untrue |= (values[variable, reading] != truth[variable]) << place
        for word in range(find_minimal_sets(reading, shape, scratch)):
            members = scratch.family[word]
            while members:
                minimal = word << 6 | np.int64(trailing_zeros(members))
                narrow[everything & ~(minimal | untrue)] |= scratch.widened[minimal]
                members &= members - np.uint64(1)
    # What is relevant in a state was relevant with less revealed.
    for place in range(shape.undecided):
        step = 1 << place
        for block in range(0, everything + 1, 2 * step):
            for state in range(block, block + step):
                narrow[state] |= narrow[state + step]
    # Revealing a decided variable changes nothing. Each entry first holds its place in the narrow table.
    table[0] = place = 0
    for variable in range(variables):
        is_undecided = place < shape.undecided and scratch.undecided[place] == variable
        before, after = table[: 1 << variable], table[1 << variable :]
        for state in range(len(before)):
            after[state] = before[state] | is_undecided << place
        place += is_undecided
    for state in range(1 << variables):
        table[state] = narrow[table[state]]


@kernel
def find_depth(table: NDArray, variables: int, known: int, depths: NDArray) -> int:
    """The longest run of relevant queries; ``UNKNOWN_DEPTH`` if one may ask for a value outside ``known``."""
    state = ever_relevant = np.int64(table[0])
    while True:
        relevant, deepest = np.int64(table[state]), 0
        while relevant and deepest != UNKNOWN_DEPTH:
            bit = relevant & -relevant
            after = depths[state | bit] if bit & known else UNKNOWN_DEPTH
            deepest = UNKNOWN_DEPTH if after == UNKNOWN_DEPTH else max(deepest, after + 1)
            relevant ^= bit
        depths[state] = deepest
        if not state:
            return deepest
        state = state - 1 & ever_relevant


@kernel
def find_witnesses(values: NDArray, answers: NDArray, variables: int, scratch: Scratch, out: NDArray) -> None:
    """For each relevant variable, set its row of ``out`` to a reading, a ``D`` with it, and its size.

    Rows start at 0. The largest sets are kept, since they need the fewest other replies.
    """
    shape = prepare(values, answers, variables, scratch)
    for reading in range(len(answers)):
        for word in range(find_minimal_sets(reading, shape, scratch)):
            members = scratch.family[word]
            while members:
                minimal, size = int(scratch.widened[word << 6 | int(np.int64(trailing_zeros(members)))]), 0
                for variable in range(variables):
                    size += minimal >> variable & 1
                for variable in range(variables):
                    if minimal >> variable & 1 and size > out[variable, 2]:
                        out[variable, 0], out[variable, 1], out[variable, 2] = reading, minimal, size
                members &= members - np.uint64(1)
