"""What follows from a story one sentence at a time: where each person and object can be, and who is who.

This is arc consistency along the story. Whatever it rules out, one sentence rules out, given what is known
just before and just after it. So each step can be put in words, but it may leave open what the oracle can
close. Sets are bit masks: ``places[t, cell]`` holds the contents that a cell can have after ``t`` sentences,
each less ``lowest``, and ``values[variable]`` the cells that a variable can stand for.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel, trailing_zeros
from qraq.oracle.solution import Solution
from qraq.story.arrays import KIND, NAME, ORIGIN, ROOM, WHAT, WHO
from qraq.story.wordings import Kind
from qraq.world.rules import HELD, NOWHERE, UNKNOWN, carry_out, effect, fits

ANYTHING = -1


class Knowledge(NamedTuple):
    story: NDArray[np.int64]
    lowest: int
    places: NDArray[np.int64]
    values: NDArray[np.int64]
    stale: NDArray[np.bool_]  # the sentences that may now rule out more
    work: NDArray[np.int64]  # a world, then what is supported: before, after, and for one binding the same

    @classmethod
    def blank(cls, solution: Solution) -> "Knowledge":
        """Before the first sentence of a simulated story, in which everyone gets placed."""
        numbering, problem = solution.numbering, solution.problem
        story, people, cells = numbering.story, len(numbering.people), len(numbering.cells)
        lowest, everyone = HELD - people, (1 << people) - 1
        places = np.full((len(story) + 1, cells), ANYTHING, np.int64)
        places[0] = nowhere = 1 << NOWHERE - lowest
        placements = [t for t, kind in enumerate(story[:, KIND].tolist(), 1) if kind == Kind.PLACE_PERSON]
        places[placements[-1], :people] = ~nowhere
        objects = (1 << cells) - 1 - everyone
        values = [objects if name in problem.object_variables else everyone for name in problem.variables]
        stale, work = np.zeros(len(story), np.bool_), np.zeros((5, cells), np.int64)
        return cls(story, lowest, places, np.array(values, np.int64), stale, work)

    def given(self, variable: int, cell: int) -> "Knowledge":
        """What follows from one variable's value. If it cannot be, every set is empty."""
        known = self._replace(places=self.places.copy(), values=self.values.copy())
        _fix(known, variable, cell)
        return known


@kernel
def _options(known: Knowledge, mention: int) -> int:
    return 1 << mention if mention >= 0 else known.values[~mention]


@standalone_kernel
def _try_binding(known: Knowledge, t: int, who: int, what: int, name: int) -> bool:
    """Whether sentence ``t`` can hold of these three cells. If so, add the contents that support it."""
    row, before, after, lowest = known.story[t], known.places[t], known.places[t + 1], known.lowest
    world, was, becomes = known.work[0], known.work[3], known.work[4]
    for cell in range(len(world)):
        touched = cell in (who, what, name)
        was[cell] = becomes[cell] = 0 if touched else before[cell] & after[cell]
        if not (touched or was[cell]):
            return False
    firsts = before[who]
    while firsts:
        a = trailing_zeros(firsts)
        firsts &= firsts - 1
        seconds = 1 << a if what == who else before[what]
        while seconds:
            b = trailing_zeros(seconds)
            seconds &= seconds - 1
            thirds = 1 << a if name == who else 1 << b if name == what else before[name]
            while thirds:
                c = trailing_zeros(thirds)
                thirds &= thirds - 1
                world[who], world[what], world[name] = a + lowest, b + lowest, c + lowest
                change = effect(world, row[KIND], who, what, row[ORIGIN], row[ROOM], name)
                here = change.there if change.here >= UNKNOWN else change.here  # a placement
                allowed = fits(change, here, change.there)
                if allowed:
                    carry_out(world, change)
                    for cell in (who, what, name):
                        allowed &= after[cell] >> world[cell] - lowest & 1 == 1
                if allowed:
                    for cell, content in ((who, a), (what, b), (name, c)):
                        was[cell] |= 1 << content
                        becomes[cell] |= 1 << world[cell] - lowest
    if was[who]:
        for cell in range(len(world)):
            known.work[1, cell] |= was[cell]
            known.work[2, cell] |= becomes[cell]
    return was[who] != 0


@standalone_kernel
def _revise(known: Knowledge, t: int) -> None:
    """Keep only what sentence ``t`` supports, and mark the sentences that this bears on."""
    row, cells = known.story[t], known.places.shape[1]
    for cell in range(cells):
        known.work[1, cell] = known.work[2, cell] = 0
    whos = whats = names = 0
    for who in range(cells):
        for what in range(cells if _options(known, row[WHO]) >> who & 1 else 0):
            for name in range(cells if _options(known, row[WHAT]) >> what & 1 else 0):
                if _options(known, row[NAME]) >> name & 1 and _try_binding(known, t, who, what, name):
                    whos, whats, names = whos | 1 << who, whats | 1 << what, names | 1 << name
    for side in range(2):
        neighbour = t - 1 + 2 * side
        for cell in range(cells):
            if known.places[t + side, cell] != known.work[1 + side, cell]:
                known.places[t + side, cell] = known.work[1 + side, cell]
                if 0 <= neighbour < len(known.stale):
                    known.stale[neighbour] = True
    for mention, supported in ((row[WHO], whos), (row[WHAT], whats), (row[NAME], names)):
        if mention < 0 and known.values[~mention] & ~supported:
            known.values[~mention] &= supported
            for other in range(len(known.stale)):
                known.stale[other] = True


@standalone_kernel
def _settle(known: Knowledge, sentences: int) -> None:
    t = sentences - 1
    while t >= 0:
        if known.stale[t]:
            known.stale[t] = False
            _revise(known, t)
            t = sentences
        t -= 1


@kernel
def read_through(known: Knowledge, places: NDArray, values: NDArray) -> None:
    """Take in each sentence. Row ``t`` of the outputs is what was known just after the ``t``th."""
    for t in range(len(known.story)):
        known.stale[t] = True
        _settle(known, t + 1)
        for cell in range(places.shape[1]):
            places[t, cell] = known.places[t + 1, cell]
        for variable in range(len(known.values)):
            values[t, variable] = known.values[variable]


@kernel
def _fix(known: Knowledge, variable: int, cell: int) -> None:
    known.values[variable] = 1 << cell
    for t in range(len(known.stale)):
        known.stale[t] = True
    _settle(known, len(known.stale))
