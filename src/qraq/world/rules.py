"""The rules of the world: when a sentence holds, and what it changes.

A world has a cell for each person and then for each object. A cell holds one of:

- a room, or ``UNKNOWN + person`` for the room where that person started, which no sentence gave;
- ``NOWHERE``, until the sentence that places it;
- ``UNSEEN``, for an object that is never placed, until its first mention;
- ``HELD - holder``.

It is an array or, with no unknown starts and at most ``PACKED_CELLS``, the bits of one number.
"""

from typing import Any, NamedTuple

from numba.core.types import Integer
from numba.extending import overload
from numpy.typing import NDArray

from qraq.compiled import INLINED, kernel
from qraq.story.wordings import Kind

NOWHERE = -1
UNSEEN = -2
HELD = -3
UNKNOWN = 1 << 14  # more than a story has rooms
PACKED_CELLS, _BITS, _CELL, _BIAS = 12, 5, 31, 16


class Effect(NamedTuple):
    """A sentence holds if it is ``possible``, and ``here`` is ``there``. It then sets ``cell``."""

    possible: bool
    here: int
    there: int
    cell: int
    content: int
    partner: int = NOWHERE  # a cell that gets ``here``; with one, ``here`` must not be ``there``


# What to tell a user whose sentence cannot hold. Each kind that ``effect`` knows has a line.
FAILURES = {
    Kind.MOVE: "{who} cannot be in the {origin} by then",
    Kind.GO: "{who} has not been placed by then",
    Kind.SWAP: "{who} and {name} cannot be in different rooms by then",
    Kind.PICK_UP: "{what} is held already, or is not where {who} is",
    Kind.DROP: "{who} cannot be holding {what} by then",
    Kind.GIVE: "{who} cannot be holding {what} by then, with {name} as someone else in the same room",
    Kind.HOLD: "{who} cannot be holding {what} by then",
    Kind.PLACE_PERSON: "{who} cannot be in the {room} by then",
    Kind.PLACE_OBJECT: "{what} cannot be in the {room} by then",
    Kind.ALIAS: "{who} stands for someone else",
}


def content_of(world: NDArray | int, cell: int) -> int:
    raise NotImplementedError("Only kernels read a world.")


@overload(content_of, jit_options=INLINED, strict=False)
def _content_of(world: Any, cell: Any) -> Any:
    if isinstance(world, Integer):
        return lambda world, cell: (world >> _BITS * cell & _CELL) - _BIAS
    return lambda world, cell: world[cell]


@kernel
def with_content(world: int, cell: int, content: int) -> int:
    """A packed world with one cell set."""
    return world & ~(_CELL << _BITS * cell) | content + _BIAS << _BITS * cell


@kernel
def effect(world: NDArray | int, kind: int, who: int, what: int, origin: int, room: int, name: int) -> Effect:
    here = content_of(world, who)
    placed = here != NOWHERE
    if kind == Kind.MOVE.value:
        return Effect(placed, here, origin, who, room, NOWHERE)
    if kind == Kind.GO.value:
        return Effect(placed, 0, 0, who, room, NOWHERE)
    if kind == Kind.SWAP.value:
        there = content_of(world, name)
        return Effect(placed and there != NOWHERE, here, there, who, there, name)
    if kind == Kind.PLACE_PERSON.value:
        return Effect(not placed, UNKNOWN + who, room, who, room, NOWHERE)
    if kind == Kind.ALIAS.value:
        return Effect(who == name, 0, 0, who, here, NOWHERE)
    # An object that was never placed is wherever its first mention needs it to be.
    thing = content_of(world, what)
    if kind == Kind.PICK_UP.value:
        lies = here if thing == UNSEEN else thing
        return Effect(placed and lies >= 0, here, lies, what, HELD - who, NOWHERE)
    has_it = thing in (HELD - who, UNSEEN)
    if kind == Kind.DROP.value:
        return Effect(placed and has_it, 0, 0, what, here, NOWHERE)
    if kind == Kind.GIVE.value:
        two_people = placed and content_of(world, name) != NOWHERE and name != who
        return Effect(two_people and has_it, here, content_of(world, name), what, HELD - name, NOWHERE)
    if kind == Kind.HOLD.value:
        return Effect(has_it, 0, 0, what, HELD - who, NOWHERE)
    if kind == Kind.PLACE_OBJECT.value:
        if thing == NOWHERE:
            return Effect(True, 0, 0, what, room, NOWHERE)
        return Effect(True, room_of(world, what), room, what, thing, NOWHERE)
    raise NotImplementedError("A kind of sentence has no rule in qraq.world.rules.")


@kernel
def fits(change: Effect, here: int, there: int) -> bool:
    """Whether a sentence holds, given which rooms its ``here`` and ``there`` are."""
    return change.possible and (here == there) == (change.partner == NOWHERE)


@kernel
def carry_out(world: NDArray, change: Effect) -> None:
    world[change.cell] = change.content
    if change.partner != NOWHERE:
        world[change.partner] = change.here


@kernel
def room_of(world: NDArray | int, cell: int) -> int:
    if content_of(world, cell) > HELD:
        return content_of(world, cell)
    holder = HELD - content_of(world, cell)
    return UNKNOWN + holder if content_of(world, holder) == NOWHERE else content_of(world, holder)
