"""Listing a story's readings by depth-first search.

A story is rows of ``(kind, who, what, origin, room, name)``. People and objects are cells of the world,
and variable ``v`` is ``~v``. Variables are numbered in order of appearance.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel
from qraq.story.arrays import KIND, NAME, ORIGIN, ROOM, WHAT, WHO
from qraq.story.problem import MAX_VARIABLES
from qraq.story.wordings import Kind
from qraq.world.rules import NOWHERE, UNKNOWN, Effect, carry_out, effect, fits, room_of
from qraq.world.starts import forget_starts, link_of, resolve

MAX_READINGS = 20_000
MAX_SEARCH_STEPS = 300_000_000
TOO_MANY_READINGS = -1
SEARCH_TOO_LONG = -2


class Search(NamedTuple):
    """Working memory, and the result: ``values[variable, reading]`` and ``answers[reading]``."""

    values: NDArray[np.int16]
    answers: NDArray[np.int16]
    opening: NDArray[np.int64]  # what each cell holds before the first sentence
    world: NDArray[np.int64]
    named: NDArray[np.bool_]  # the people whom the story places by name or by a defined alias
    undo: NDArray[np.int64]  # for each sentence, two cells that it may have set, each with what was there
    swaps: NDArray[np.int64]  # the sentences that keep two rooms apart, and then the story's length
    start: NDArray[np.int64]  # for each variable, the first sentence that holds it
    low: NDArray[np.int64]  # for each variable, the range of cells that it could stand for
    high: NDArray[np.int64]
    places: NDArray[np.bool_]  # for each variable, whether it is an undefined alias
    value: NDArray[np.int64]
    untried: NDArray[np.int64]  # for each variable, a count and then the cells that it may yet stand for

    @classmethod
    def sized(cls, sentences: int, cells: int, readings: int) -> "Search":
        def by_variable() -> NDArray[np.int64]:
            return np.zeros(MAX_VARIABLES + 1, np.int64)

        return cls(
            values=np.empty((MAX_VARIABLES, readings), np.int16),
            answers=np.empty(readings, np.int16),
            opening=np.full(cells, NOWHERE, np.int64),
            world=np.empty(2 * cells, np.int64),
            named=np.empty(cells, np.bool_),
            undo=np.empty((sentences, 4), np.int64),
            swaps=np.empty(sentences + 1, np.int64),
            start=by_variable(),
            low=by_variable(),
            high=by_variable(),
            places=np.zeros(MAX_VARIABLES, np.bool_),
            value=by_variable(),
            untried=np.empty((MAX_VARIABLES, 2 + cells), np.int64),
        )


@kernel
def find_candidates(story: NDArray, people: int, cells: int, search: Search) -> int:
    """Narrow each variable by what the story says of it outright. Returns the number of variables."""
    count = swaps = 0
    for index in range(len(story)):
        search.swaps[swaps] = index
        swaps += story[index, KIND] == Kind.SWAP.value
        for column in (WHO, WHAT, NAME):
            if ~story[index, column] == count:
                search.start[count] = index
                search.low[count], search.high[count] = (people, cells) if column == WHAT else (0, people)
                search.places[count] = False
                count += 1
    search.start[count] = search.swaps[swaps] = len(story)
    for index in range(len(story) - 1, -1, -1):  # backwards: of two definitions, the later is at fault
        if story[index, KIND] == Kind.ALIAS.value:
            variable = ~story[index, WHO]
            search.low[variable], search.high[variable] = story[index, NAME], story[index, NAME] + 1
    for cell in range(cells):
        search.world[cell], search.named[cell] = search.opening[cell], False
    forget_starts(search.world, people)
    for index in range(len(story)):
        if story[index, KIND] == Kind.PLACE_PERSON.value:
            who = story[index, WHO]
            if who >= 0:
                search.named[who] = True
            elif search.high[~who] - search.low[~who] == 1:
                search.named[search.low[~who]] = True
            else:
                search.places[~who] = True
    return count


@kernel
def _effect_of(story: NDArray, index: int, search: Search) -> Effect:
    who, what, name, value = story[index, WHO], story[index, WHAT], story[index, NAME], search.value
    return effect(
        search.world,
        story[index, KIND],
        who if who >= 0 else value[~who],
        what if what >= 0 else value[~what],
        story[index, ORIGIN],
        story[index, ROOM],
        name if name >= 0 else value[~name],
    )


@kernel
def _list_untried(story: NDArray, variable: int, search: Search) -> int:
    """Sift a variable's cells by its first sentence, which is quicker than trying each. Returns the steps."""
    index, untried, count = search.start[variable], search.untried[variable], 0
    for cell in range(search.high[variable] - 1, search.low[variable] - 1, -1):
        search.value[variable] = untried[1 + count] = cell
        keep = not (search.places[variable] and search.named[cell])
        if index < search.start[variable + 1]:  # no other variable of the sentence is still to be chosen
            change = _effect_of(story, index, search)
            keep &= fits(change, change.here, change.there) | (max(change.here, change.there) >= UNKNOWN)
        count += keep
    untried[0] = count
    return search.high[variable] - search.low[variable]


@kernel
def _count_swaps_that_hold(search: Search, done: int) -> int:
    """How many swaps in a row still had their two people in different rooms."""
    world, undo, count = search.world, search.undo, 0
    while search.swaps[count] < done:
        swap = search.swaps[count]
        if resolve(world, undo[swap, 1]) == resolve(world, undo[swap, 3]):
            break
        count += 1
    return count


@kernel
def _advance(story: NDArray, done: int, stop: int, search: Search) -> tuple[int, int]:
    """Apply sentences up to ``stop``, or to the first that fails.

    Returns how many have been applied, and the steps spent on looking back at swaps.
    """
    world, undo, steps = search.world, search.undo, 0
    while done < stop:
        change = _effect_of(story, done, search)
        here, there = resolve(world, change.here), resolve(world, change.there)
        other = change.cell if change.partner == NOWHERE else change.partner
        if fits(change, here, there):
            undo[done, 2], undo[done, 3] = other, world[other]
        elif max(here, there) >= UNKNOWN and fits(change, here, here):
            start = max(here, there)
            link = link_of(world, start)
            world[link] = min(here, there)
            swaps = _count_swaps_that_hold(search, done)
            steps += swaps
            if search.swaps[swaps] < done:
                world[link] = start
                break
            undo[done, 2], undo[done, 3] = link, start
        else:
            break
        undo[done, 0], undo[done, 1] = change.cell, world[change.cell]
        carry_out(world, change)
        done += 1
    return done, steps


@standalone_kernel
def list_readings(
    story: NDArray, people: int, cells: int, subject: int, search: Search
) -> tuple[int, int, int]:
    """Fill ``search`` with each reading and where it leaves ``subject``: ``NOWHERE`` if that is open.

    Returns the number of readings (or a negative limit code), the most sentences that held in a row,
    and the steps taken.
    """
    variables = find_candidates(story, people, cells, search)
    world, value, undo, start, untried = search.world, search.value, search.undo, search.start, search.untried
    count, level, done, furthest, steps = 0, -1, 0, 0, 0  # ``level`` is the variable that was chosen last
    while steps <= MAX_SEARCH_STEPS:
        done, looked_back = _advance(story, done, start[level + 1], search)
        furthest, steps = max(furthest, done), steps + 1 + looked_back
        if done == start[level + 1] and level + 1 < variables:
            level += 1
            steps += _list_untried(story, level, search)
        elif done == start[level + 1]:
            if count == len(search.answers):
                return TOO_MANY_READINGS, furthest, steps
            for variable in range(variables):
                search.values[variable, count] = value[variable]
            room = resolve(world, room_of(world, subject))
            search.answers[count] = room if 0 <= room < UNKNOWN else NOWHERE
            count += 1
        while level >= 0 and untried[level, 0] == 0:
            level -= 1
        if level < 0:
            return count, furthest, steps
        value[level] = untried[level, untried[level, 0]]
        untried[level, 0] -= 1
        steps += done - start[level]
        while done > start[level]:
            done -= 1
            world[undo[done, 0]], world[undo[done, 2]] = undo[done, 1], undo[done, 3]
    return SEARCH_TOO_LONG, furthest, steps
