"""What a story has shown of the rooms where people started, when no sentence placed them.

A world ends with a link for each person's start: to a room, to an earlier person's start, or to itself
while nothing is known. Events tie starts together and swaps keep them apart. Since there are always more
rooms than a story names, the starts that are left free can all differ, so none need ever be tried.
"""

from numpy.typing import NDArray

from qraq.compiled import kernel
from qraq.world.rules import UNKNOWN


@kernel
def link_of(world: NDArray, start: int) -> int:
    return len(world) - 1 - (start - UNKNOWN)


@kernel
def forget_starts(world: NDArray, people: int) -> None:
    for start in range(UNKNOWN, UNKNOWN + people):
        world[link_of(world, start)] = start


@kernel
def resolve(world: NDArray, room: int) -> int:
    """The room that a start is known to be, or else the first of the starts that are tied to it."""
    while room >= UNKNOWN and world[link_of(world, room)] != room:
        room = world[link_of(world, room)]
    return room
