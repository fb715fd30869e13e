"""Drawing one story, in the oracle's numbering, and hiding some of its mentions.

Nothing here looks at the question, so how a story unfolds says nothing of what will be asked.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel
from qraq.simulator.chance import below, between, draw_distinct, uniform
from qraq.simulator.spec import DatasetSpec, Range
from qraq.story.arrays import KIND, NAME, ORIGIN, ROOM, ROW, WHAT, WHO
from qraq.story.problem import MAX_VARIABLES
from qraq.story.wordings import Kind
from qraq.world.rules import NOWHERE, carry_out, effect, fits

_LONG = 40  # events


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

    @classmethod
    def of(cls, spec: DatasetSpec) -> "Habits":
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
        )


class Draft(NamedTuple):
    """The story being drawn, and working memory."""

    story: NDArray[np.int64]
    truth: NDArray[np.int16]
    world: NDArray[np.int64]
    order: NDArray[np.int64]
    options: NDArray[np.int64]
    hidden: NDArray[np.bool_]  # for each sentence, whether it gets a variable of its own
    shared: NDArray[np.bool_]  # for each event, whether its actor had company
    variable_of: NDArray[np.int64]  # for each cell, the variable that last stood for it

    @classmethod
    def sized(cls, sentences: int, cells: int) -> "Draft":
        return cls(
            story=np.zeros((sentences, ROW), np.int64),
            truth=np.zeros(MAX_VARIABLES, np.int16),
            world=np.zeros(cells, np.int64),
            order=np.zeros(sentences, np.int64),
            options=np.zeros((cells * cells, 3), np.int64),
            hidden=np.zeros(sentences, np.bool_),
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
def _write(draft: Draft, index: int, kind: int, who: int, what: int, origin: int, room: int) -> None:
    row = draft.story[index]
    row[KIND], row[WHO], row[WHAT], row[ORIGIN], row[ROOM], row[NAME] = kind, who, what, origin, room, who
    carry_out(draft.world, effect(draft.world, kind, who, what, origin, room, who))


@kernel
def _draw_context(state: NDArray, outline: Outline, crowding: float, draft: Draft) -> None:
    draw_distinct(state, draft.order, outline.context, outline.context)
    for cell in range(outline.cells):
        draft.world[cell] = NOWHERE
    for cell in range(outline.cells):
        room = below(state, outline.rooms)
        if cell > 0 and uniform(state) < crowding:
            room = draft.world[below(state, min(cell, outline.people))]
        if cell < outline.people:
            _write(draft, draft.order[cell], Kind.PLACE_PERSON.value, cell, 0, 0, room)
        else:
            _write(draft, draft.order[cell], Kind.PLACE_OBJECT.value, 0, cell, 0, room)
    for person in range(outline.defined):
        _write(draft, draft.order[outline.cells + person], Kind.ALIAS.value, person, 0, 0, 0)


@kernel
def _draw_object_event(state: NDArray, outline: Outline, draft: Draft, index: int) -> bool:
    """Write a pick-up or a drop, if any is possible. Pick-ups count double, so that things get carried."""
    count, options = 0, draft.options
    for what in range(outline.people, outline.cells):
        for who in range(outline.people):
            for kind in (Kind.PICK_UP.value, Kind.PICK_UP.value, Kind.DROP.value):
                change = effect(draft.world, kind, who, what, 0, 0, 0)
                if fits(change, change.here, change.there):
                    options[count, 0], options[count, 1], options[count, 2] = kind, who, what
                    count += 1
    if count:
        choice = below(state, count)
        _write(draft, index, options[choice, 0], options[choice, 1], options[choice, 2], 0, 0)
    return count > 0


@kernel
def _has_company(world: NDArray, people: int, who: int) -> bool:
    present = 0
    for person in range(people):
        present += world[person] == world[who]
    return present > 1


@kernel
def _draw_events(state: NDArray, habits: Habits, outline: Outline, crowding: float, draft: Draft) -> None:
    world, people = draft.world, outline.people
    for index in range(outline.context, outline.sentences):
        wants_object = outline.cells > people and uniform(state) < habits.object_events
        if wants_object and _draw_object_event(state, outline, draft, index):
            draft.shared[index] = _has_company(world, people, draft.story[index, WHO])
            continue
        who = below(state, people)
        if not _has_company(world, people, who) and uniform(state) < crowding:
            who = below(state, people)
        room = world[below(state, people)]
        if room == world[who] or uniform(state) >= crowding:
            room = below(state, outline.rooms - 1)
            room += room >= world[who]
        draft.shared[index] = _has_company(world, people, who)
        _write(draft, index, Kind.MOVE.value, who, 0, world[who], room)


@kernel
def _choose_hidden_events(state: NDArray, outline: Outline, crowding: float, draft: Draft) -> None:
    """Choose the events that get a variable, leaning towards those whose actor had company."""
    events = outline.sentences - outline.context
    for index in range(outline.sentences):
        draft.hidden[index] = False
    wanted = outline.variables - outline.aliases
    if events > _LONG and wanted:
        # Later events give away what was hidden long before, so hiding anywhere would leave no depth.
        events = int(wanted * (events / wanted) ** uniform(state))
    while wanted:
        index = outline.sentences - events + below(state, events)
        if not draft.hidden[index] and (draft.shared[index] or uniform(state) >= 0.9 * crowding):
            draft.hidden[index] = True
            wanted -= 1


@kernel
def _hide_mentions(state: NDArray, habits: Habits, outline: Outline, draft: Draft) -> None:
    """Put variables in place of mentions, at most one a sentence, numbered in order of appearance."""
    story, variable_of = draft.story, draft.variable_of
    for cell in range(outline.cells):
        variable_of[cell] = -1
    count = 0
    for index in range(outline.sentences):
        kind = story[index, KIND]
        handles_object = kind in (Kind.PICK_UP.value, Kind.DROP.value)
        if kind == Kind.PLACE_OBJECT.value:
            continue
        hides_object = handles_object and uniform(state) < 0.5
        column = WHO
        if hides_object and (draft.hidden[index] or story[index, WHO] >= outline.aliases):
            column = WHAT
        cell = story[index, column]
        has_alias = cell < outline.aliases
        if draft.hidden[index] or (has_alias and variable_of[cell] < 0):
            story[index, column], draft.truth[count] = ~count, cell
            if not has_alias or variable_of[cell] < 0:
                variable_of[cell] = count
            count += 1
        elif variable_of[cell] >= 0:
            chance = habits.alias_use if has_alias else habits.variable_reuse
            if index < outline.context or uniform(state) < chance:
                story[index, column] = ~variable_of[cell]


@kernel
def draw_story(state: NDArray, habits: Habits, outline: Outline, draft: Draft) -> None:
    crowding = habits.crowding[0] + uniform(state) * (habits.crowding[1] - habits.crowding[0])
    _draw_context(state, outline, crowding, draft)
    _draw_events(state, habits, outline, crowding, draft)
    _choose_hidden_events(state, outline, crowding, draft)
    _hide_mentions(state, habits, outline, draft)
