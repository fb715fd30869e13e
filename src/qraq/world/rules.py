"""The rules of the world: when a sentence holds, and what it changes.

A world has a cell for each person and then for each object. It holds a room, ``NOWHERE``,
or for a held object ``HELD - holder``. Every sentence changes at most one cell.
"""

from numpy.typing import NDArray

from qraq.compiled import kernel
from qraq.story.wordings import Kind

NOWHERE = -1
HELD = -2
FAILS = -1


@kernel
def effect(
    world: NDArray, kind: int, who: int, what: int, origin: int, room: int, name: int
) -> tuple[int, int]:
    """The cell that a sentence sets and its new content. The cell is ``FAILS`` if it cannot hold."""
    if kind == Kind.MOVE.value:
        return (who if world[who] == origin else FAILS), room
    if kind == Kind.PLACE_PERSON.value:
        return (who if world[who] == NOWHERE else FAILS), room
    if kind == Kind.PLACE_OBJECT.value:
        return (what if world[what] == NOWHERE else FAILS), room
    if kind == Kind.ALIAS.value:
        return (who if who == name else FAILS), world[who]
    if kind == Kind.PICK_UP.value:
        return (what if world[who] != NOWHERE and world[what] == world[who] else FAILS), HELD - who
    if kind == Kind.DROP.value:
        return (what if world[what] == HELD - who else FAILS), world[who]
    return (who if world[who] != NOWHERE else FAILS), room


@kernel
def room_of(world: NDArray, cell: int) -> int:
    return world[HELD - world[cell]] if world[cell] <= HELD else world[cell]
