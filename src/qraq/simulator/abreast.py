"""Listing a drawn story's readings many abreast, which is over twice as quick as the general search.

A drawn story places everyone before its events, and usually has a small cast. So a partial reading fits in
two numbers, its world and its values, and a sentence goes through a run of them with no branch to mispredict.
Runs are taken depth first, so the readings come in the same order as from ``list_readings``.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel
from qraq.simulator.bounds import ANYWHERE, fill_viable
from qraq.story.arrays import KIND, NAME, ORIGIN, ROOM, WHAT, WHO
from qraq.story.problem import MAX_VARIABLES
from qraq.story.wordings import Kind
from qraq.world.readings import MAX_SEARCH_STEPS, SEARCH_TOO_LONG, TOO_MANY_READINGS, Search, find_candidates
from qraq.world.rules import NOWHERE, UNKNOWN, content_of, effect, fits, room_of, with_content

_RUN = 128  # longer runs are no quicker, and overshoot a story that has too many readings
_BITS = 4  # for the value of a variable
_VALUE = (1 << _BITS) - 1
_NO_SENTENCE = -1


class Runs(NamedTuple):
    """Working memory: for each number of variables chosen, a run of partial readings."""

    worlds: NDArray[np.int64]
    values: NDArray[np.int64]
    first: NDArray[np.int64]  # of those that are yet to be extended
    stop: NDArray[np.int64]
    viable: NDArray[np.int64]  # [sentence, person] a bit for each room from which the story can go on

    @classmethod
    def sized(cls, sentences: int, people: int) -> "Runs":
        levels = MAX_VARIABLES + 1
        return cls(
            worlds=np.zeros(levels * _RUN, np.int64),
            values=np.zeros(levels * _RUN, np.int64),
            first=np.zeros(levels, np.int64),
            stop=np.zeros(levels, np.int64),
            viable=np.zeros((sentences, people), np.int64),
        )


class _Step(NamedTuple):
    """Rows ``first`` to ``stop`` go to ``out``, each with a variable set to ``low`` up to ``high``."""

    first: int
    stop: int
    out: int
    variable: int
    low: int
    high: int


@kernel
def _cell(mention: int, values: int) -> int:
    return max(mention, 0) + (values >> (_BITS * ~mention & 63) & (_VALUE if mention < 0 else 0))


@kernel
def _try(runs: Runs, kind: int, fields: tuple[int, ...], world: int, values: int, out: int) -> bool:
    """Write the row after a sentence at ``out``, and return whether the sentence holds."""
    holds = True
    if kind != _NO_SENTENCE:
        who, what, origin, room, name = fields
        change = effect(
            world, kind, _cell(who, values), _cell(what, values), origin, room, _cell(name, values)
        )
        world = with_content(world, change.cell, change.content)
        if change.partner != NOWHERE:
            world = with_content(world, change.partner, change.here)
        holds = fits(change, change.there if change.here >= UNKNOWN else change.here, change.there)
    runs.worlds[np.uint64(out)], runs.values[np.uint64(out)] = world, values
    return holds


@kernel
def _sweep(runs: Runs, kind: int, sentence: NDArray, step: _Step) -> int:
    fields, out = (sentence[WHO], sentence[WHAT], sentence[ORIGIN], sentence[ROOM], sentence[NAME]), step.out
    rows = range(np.uint64(step.first), np.uint64(step.stop))
    if step.high == 1:  # no value to add, and quicker without the inner loop
        for row in rows:
            out += _try(runs, kind, fields, runs.worlds[row], runs.values[row], out)
        return out
    for row in rows:
        world, values = runs.worlds[row], runs.values[row]
        for cell in range(step.low, step.high):
            out += _try(runs, kind, fields, world, values | cell << _BITS * step.variable, out)
    return out


@kernel
def _apply(runs: Runs, kind: int, sentence: NDArray, step: _Step) -> int:
    """Keep the rows in which a sentence holds, and return their end. Common kinds get their own loops."""
    if kind == Kind.MOVE.value:
        return _sweep(runs, Kind.MOVE.value, sentence, step)
    if kind == Kind.SWAP.value:
        return _sweep(runs, Kind.SWAP.value, sentence, step)
    return _sweep(runs, kind, sentence, step)


@kernel
def _keep_viable(runs: Runs, index: int, people: int, first: int, stop: int) -> int:
    for person in range(people):
        rooms, out = runs.viable[index, person], np.uint64(first)
        if rooms != ANYWHERE:
            for row in range(np.uint64(first), np.uint64(stop)):
                world = runs.worlds[row]
                runs.worlds[out], runs.values[out] = world, runs.values[row]
                out += np.uint64(rooms >> (content_of(world, person) & 63) & 1)
            stop = int(np.int64(out))
    return stop


@kernel
def _record(worlds: NDArray, values: NDArray, variables: int, subject: int, search: Search, at: int) -> None:
    for variable in range(variables):
        out = search.values[variable, at:]
        for row in range(len(values)):
            out[row] = values[row] >> _BITS * variable & _VALUE
    for row in range(len(worlds)):
        search.answers[at + row] = room_of(worlds[row], subject)


@standalone_kernel
def list_abreast(
    story: NDArray, people: int, cells: int, subject: int, search: Search, runs: Runs
) -> tuple[int, int]:
    """As ``list_readings``, for at most ``PACKED_CELLS``. Returns the number of readings, and the steps."""
    variables, start = find_candidates(story, people, cells, search), search.start
    fill_viable(story[start[0] :], people, runs.viable[start[0] :])
    runs.values[0] = 0
    for cell in range(cells):
        runs.worlds[0] = with_content(runs.worlds[0], cell, NOWHERE)
    count = steps = level = index = first = 0  # ``level`` variables are chosen
    stop = 1
    while steps <= MAX_SEARCH_STEPS:
        while index < start[level] and first < stop:
            steps += stop - first
            stop = _apply(runs, story[index, KIND], story[index], _Step(first, stop, first, 0, 0, 1))
            index += 1
        if level < variables:
            stop = _keep_viable(runs, start[level], people, first, stop)
        elif count + stop - first > len(search.answers):
            return TOO_MANY_READINGS, steps
        else:
            _record(runs.worlds[first:stop], runs.values[first:stop], variables, subject, search, count)
            count, first = count + stop - first, stop
        runs.first[level], runs.stop[level] = first, stop
        while level >= 0 and runs.first[level] == runs.stop[level]:
            level -= 1
        if level < 0:
            return count, steps
        low, high, parents = search.low[level], search.high[level], runs.first[level]
        runs.first[level] = min(runs.stop[level], parents + _RUN // (high - low))
        index, first = start[level], (level + 1) * _RUN
        step = _Step(parents, runs.first[level], first, level, low, high)
        is_last_of_sentence = index < start[level + 1]
        stop = _apply(runs, story[index, KIND] if is_last_of_sentence else _NO_SENTENCE, story[index], step)
        steps += (step.stop - step.first) * (high - low)
        index, level = index + is_last_of_sentence, level + 1
    return SEARCH_TOO_LONG, steps
