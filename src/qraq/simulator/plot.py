"""Drawing one story, in the world's numbering.

Nothing here looks at the question, so how a story unfolds says nothing of what will be asked.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel
from qraq.simulator.chance import below, between, draw_distinct, happens, uniform
from qraq.simulator.spec import DatasetSpec, Range
from qraq.story.arrays import KIND, NAME, ORIGIN, ROOM, ROW, WHAT, WHO
from qraq.story.problem import MAX_VARIABLES
from qraq.story.wordings import FIELDS, PLAIN, WORDINGS, Kind
from qraq.world.rules import HELD, NOWHERE, carry_out, effect, fits

# For each kind, which columns of its row mean something.
HAS_FIELD = np.array([[False] + [f"{{{f}}}" in WORDINGS[PLAIN[k]].tokens for f in FIELDS] for k in Kind])


class Habits(NamedTuple):
    """The fields of a spec that shape a story, in a form that compiled code takes."""

    rooms: Range
    people: Range
    objects: Range
    sentences: Range
    crowding: tuple[float, float]
    alias_share: float
    defined_aliases: float
    alias_use: float
    variable_reuse: float
    object_events: float
    swaps: float
    gifts: float
    unsaid_origins: float
    two_variables: float
    bystander_moves: float
    empty_rooms: float
    hiding: tuple[float, float, float]  # all 0 to hide anywhere
    feature_share: float

    @classmethod
    def of(cls, spec: DatasetSpec) -> "Habits":
        moves, swaps, object_events = spec.hiding or (0, 0, 0)
        return cls(
            spec.rooms,
            spec.people,
            spec.objects,
            spec.sentences,
            (float(spec.crowding[0]), float(spec.crowding[1])),
            float(spec.alias_share * spec.aliases),
            float(spec.defined_aliases),
            float(spec.alias_use),
            float(spec.variable_reuse),
            float(spec.object_events),
            float(spec.swaps),
            float(spec.gifts),
            float(spec.unsaid_origins),
            float(spec.two_variables),
            float(spec.bystander_moves),
            float(spec.empty_rooms),
            (float(moves), float(swaps), float(object_events)),
            float(spec.feature_share),
        )


class Draft(NamedTuple):
    """The story being drawn, and working memory."""

    story: NDArray[np.int64]
    truth: NDArray[np.int16]
    world: NDArray[np.int64]
    order: NDArray[np.int64]
    options: NDArray[np.int64]
    hidden: NDArray[np.int64]  # for each sentence, how many variables of its own it gets
    shared: NDArray[np.bool_]  # for each event, whether someone else could well have done it
    variable_of: NDArray[np.int64]  # for each cell, the variable that last stood for it

    @classmethod
    def sized(cls, sentences: int, cells: int) -> "Draft":
        return cls(
            story=np.zeros((sentences, ROW), np.int64),
            truth=np.zeros(MAX_VARIABLES, np.int16),
            world=np.zeros(cells, np.int64),
            order=np.zeros(sentences, np.int64),
            options=np.zeros((cells * cells + 1, 4), np.int64),
            hidden=np.zeros(sentences, np.int64),
            shared=np.zeros(sentences, np.bool_),
            variable_of=np.zeros(cells, np.int64),
        )


class Outline(NamedTuple):
    sentences: int
    context: int
    people: int
    cells: int
    rooms: int
    aliases: int  # the first people have aliases, and the first of those are defined
    defined: int
    variables: int


@kernel
def is_used(state: NDArray, habits: Habits, in_dataset: bool) -> bool:
    """Whether this story gets a feature. Only a dataset that mixes its features draws a number for it."""
    return in_dataset and not happens(state, 1 - habits.feature_share)


@kernel
def chance_in_story(state: NDArray, habits: Habits, chance: float) -> float:
    return chance if is_used(state, habits, chance > 0) else 0.0


@kernel
def draw_outline(state: NDArray, habits: Habits, variables: int) -> Outline:
    people = between(state, habits.people)
    cells = people + between(state, habits.objects)
    aliases = defined = 0
    if habits.alias_share > 0:
        for _ in range(variables):
            if aliases < people and uniform(state) < habits.alias_share:
                aliases += 1
                defined += uniform(state) < habits.defined_aliases
    sentences, rooms = between(state, habits.sentences), between(state, habits.rooms)
    return Outline(sentences, cells + defined, people, cells, rooms, aliases, defined, variables)


@kernel
def has_room_for_events(outline: Outline) -> bool:
    return outline.sentences - outline.context >= max(1, outline.variables - outline.aliases)


@kernel
def _write(draft: Draft, index: int, kind: int, who: int, what: int, room: int, name: int) -> None:
    row, origin = draft.story[index], draft.world[who]
    row[KIND], row[WHO], row[WHAT], row[ORIGIN], row[ROOM], row[NAME] = kind, who, what, origin, room, name
    carry_out(draft.world, effect(draft.world, kind, who, what, origin, room, name))


@kernel
def _maybe_empty(state: NDArray, habits: Habits, outline: Outline, world: NDArray, room: int) -> int:
    """``room``, or by chance one with nobody in it."""
    if not happens(state, habits.empty_rooms):
        return room
    empty = (1 << outline.rooms) - 1
    for person in range(outline.people):
        empty &= ~(1 << (world[person] & 63))
    while empty and not empty >> room & 1:
        room = below(state, outline.rooms)
    return room


@kernel
def _draw_context(state: NDArray, habits: Habits, outline: Outline, crowding: float, draft: Draft) -> None:
    draw_distinct(state, draft.order, outline.context, outline.context)
    for cell in range(outline.cells):
        draft.world[cell] = NOWHERE
    for cell in range(outline.cells):
        room = below(state, outline.rooms)
        if cell < outline.people:
            room = _maybe_empty(state, habits, outline, draft.world, room)
        if cell > 0 and uniform(state) < crowding:
            room = draft.world[below(state, min(cell, outline.people))]
        if cell < outline.people:
            _write(draft, draft.order[cell], Kind.PLACE_PERSON.value, cell, 0, room, 0)
        else:
            _write(draft, draft.order[cell], Kind.PLACE_OBJECT.value, 0, cell, room, 0)
    for person in range(outline.defined):
        _write(draft, draft.order[outline.cells + person], Kind.ALIAS.value, person, 0, 0, person)


@kernel
def _offer(draft: Draft, count: int, kind: int, who: int, what: int, name: int) -> int:
    """Add an event to the ``count`` options so far, if it can happen. Returns how many there then are."""
    change = effect(draft.world, kind, who, what, 0, 0, name)
    option = draft.options[count]  # written either way, since a branch would cost more
    option[0], option[1], option[2], option[3] = kind, who, what, name
    return count + fits(change, change.here, change.there)


@kernel
def _write_an_option(state: NDArray, draft: Draft, index: int, count: int) -> bool:
    if count:
        option = draft.options[below(state, count)]
        _write(draft, index, option[0], option[1], option[2], 0, option[3])
    return count > 0


@kernel
def _draw_swap(state: NDArray, swappers: int, draft: Draft, index: int) -> bool:
    who, count = below(state, swappers), 0
    for name in range(swappers):
        count = _offer(draft, count, Kind.SWAP.value, who, 0, name)
    return _write_an_option(state, draft, index, count)


@kernel
def _draw_gift(state: NDArray, outline: Outline, draft: Draft, index: int) -> bool:
    count = 0
    for what in range(outline.people, outline.cells):
        if draft.world[what] <= HELD:
            for name in range(outline.people):
                count = _offer(draft, count, Kind.GIVE.value, HELD - draft.world[what], what, name)
    return _write_an_option(state, draft, index, count)


@kernel
def _draw_pick_up_or_drop(state: NDArray, outline: Outline, draft: Draft, index: int) -> bool:
    """Pick-ups count double, so that things get carried."""
    count = 0
    for what in range(outline.people, outline.cells):
        for who in range(outline.people):
            for kind in (Kind.PICK_UP.value, Kind.PICK_UP.value, Kind.DROP.value):
                count = _offer(draft, count, kind, who, what, 0)
    return _write_an_option(state, draft, index, count)


@kernel
def _has_company(world: NDArray, people: int, who: int) -> bool:
    present = 0
    for person in range(people):
        present += world[person] == world[who]
    return present > 1


@kernel
def _draw_events(state: NDArray, habits: Habits, outline: Outline, crowding: float, draft: Draft) -> None:
    world, people = draft.world, outline.people
    swaps, gifts = chance_in_story(state, habits, habits.swaps), chance_in_story(state, habits, habits.gifts)
    unsaid_origins = chance_in_story(state, habits, habits.unsaid_origins)
    # The last person then never swaps. A hidden move by anyone else would tell how the swaps before it ended.
    bystander_moves = chance_in_story(state, habits, habits.bystander_moves) * (people > 3)
    for index in range(outline.context, outline.sentences):
        if happens(state, swaps) and _draw_swap(state, people - (bystander_moves > 0), draft, index):
            draft.shared[index] = True
            continue
        wants_object = outline.cells > people and uniform(state) < habits.object_events
        if wants_object and (
            (happens(state, gifts) and _draw_gift(state, outline, draft, index))
            or _draw_pick_up_or_drop(state, outline, draft, index)
        ):
            draft.shared[index] = _has_company(world, people, draft.story[index, WHO])
            continue
        who = below(state, people)
        if not _has_company(world, people, who) and uniform(state) < crowding:
            who = below(state, people)
        if happens(state, bystander_moves):
            who = people - 1
        room = world[below(state, people)]
        if room == world[who] or uniform(state) >= crowding:
            room = below(state, outline.rooms - 1)
            room = _maybe_empty(state, habits, outline, world, room + (room >= world[who]))
        unsaid = happens(state, unsaid_origins)
        draft.shared[index] = unsaid or _has_company(world, people, who)
        _write(draft, index, Kind.GO.value if unsaid else Kind.MOVE.value, who, 0, room, 0)


@kernel
def draw_story(state: NDArray, habits: Habits, outline: Outline, draft: Draft) -> float:
    """Fill ``draft`` with a story in which nothing is hidden. Returns how crowded it was drawn to be."""
    crowding = habits.crowding[0] + uniform(state) * (habits.crowding[1] - habits.crowding[0])
    _draw_context(state, habits, outline, crowding, draft)
    _draw_events(state, habits, outline, crowding, draft)
    return crowding
