"""Cheap bounds on a drawn story, which spare the search and the oracle most of their work."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel
from qraq.story.arrays import KIND, NAME, ORIGIN, ROOM, WHO
from qraq.story.wordings import Kind

_NO_GROUP = -1
ANYWHERE = -1
_NOT_PLACED = -1 << 63  # the bit for ``NOWHERE``


@kernel
def is_plainly_settled(story: NDArray, subject: int) -> bool:
    """Whether the story names the subject's room, and no hidden mover or swap can take them from it later."""
    origins = 0
    for index in range(len(story) - 1, -1, -1):
        kind, who = story[index, KIND], story[index, WHO]
        if kind == Kind.SWAP.value or (kind == Kind.GO.value and who < 0):
            return False
        if who == subject and kind in (Kind.MOVE.value, Kind.GO.value, Kind.PLACE_PERSON.value):
            return not origins >> story[index, ROOM] & 1
        if kind == Kind.MOVE.value and who < 0:
            origins |= 1 << story[index, ORIGIN]
    return False


@kernel
def fill_viable(story: NDArray, people: int, viable: NDArray) -> None:
    """Before each sentence, the rooms from which each person could still make the moves that name them."""
    for index in range(len(story) - 1, -1, -1):
        kind, who, name = story[index, KIND], story[index, WHO], story[index, NAME]
        origins = 1 << story[index, ORIGIN] | _NOT_PLACED if kind == Kind.MOVE.value else ANYWHERE
        moves, swaps = kind in (Kind.MOVE.value, Kind.GO.value), kind == Kind.SWAP.value
        for person in range(people):
            rooms = viable[index + 1, person] if index + 1 < len(story) else ANYWHERE
            if moves and who == person:
                rooms = origins
            elif moves and who < 0:
                rooms |= origins * (rooms >> story[index, ROOM] & 1)
            elif swaps and (min(who, name) < 0 or person in (who, name)):
                rooms = ANYWHERE
            viable[index, person] = rooms


class Groups(NamedTuple):
    """Working memory: the unsettled readings, grouped by their replies so far."""

    readings: NDArray[np.uint16]
    group_of: NDArray[np.int16]
    after: NDArray[np.int16]  # [group, reply] the group that it leads to
    answers: NDArray[np.int16]  # of each group's first reading
    unsettled: NDArray[np.bool_]

    @classmethod
    def sized(cls, readings: int, cells: int) -> "Groups":
        return cls(
            np.empty(readings, np.uint16),
            np.empty(readings, np.int16),
            np.empty((readings, cells), np.int16),
            np.empty(readings, np.int16),
            np.empty(readings, np.bool_),
        )


@standalone_kernel
def total_in_reverse(values: NDArray, answers: NDArray, costs: NDArray, groups: Groups) -> int:
    """The cost, summed over readings, of asking from the last variable back until the answer is settled."""
    left, count, total = len(answers), 1, 0
    for reading in range(left):
        groups.readings[reading], groups.group_of[reading] = reading, 0
    for variable in range(len(costs) - 1, -1, -1):
        total += costs[variable] * left
        for group in range(count):
            for reply in range(groups.after.shape[1]):
                groups.after[group, reply] = _NO_GROUP
        count = kept = 0
        for place in range(left):
            reading = groups.readings[place]
            before, reply = groups.group_of[place], values[variable, reading]
            if groups.after[before, reply] == _NO_GROUP:
                groups.after[before, reply] = count
                groups.answers[count], groups.unsettled[count] = answers[reading], False
                count += 1
            group = groups.group_of[place] = groups.after[before, reply]
            groups.unsettled[group] |= groups.answers[group] != answers[reading]
        for place in range(left):
            groups.readings[kept], groups.group_of[kept] = groups.readings[place], groups.group_of[place]
            kept += groups.unsettled[groups.group_of[place]]
        left = kept
    return total
