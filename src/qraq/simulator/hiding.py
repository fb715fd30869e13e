"""Putting variables in place of some of a story's mentions."""

from numpy.typing import NDArray

from qraq.compiled import kernel
from qraq.simulator.chance import below, happens, uniform
from qraq.simulator.plot import HAS_FIELD, Draft, Habits, Outline, chance_in_story
from qraq.story.arrays import KIND, NAME, WHAT, WHO
from qraq.story.wordings import Kind

_LONG = 40  # events


@kernel
def _columns(kind: int) -> int:
    """The columns in which a variable may stand, as a bit mask."""
    if kind == Kind.PLACE_OBJECT.value:
        return 0
    has_name = HAS_FIELD[kind, NAME] and kind != Kind.ALIAS.value
    return 1 << WHO | HAS_FIELD[kind, WHAT] << WHAT | has_name << NAME


@kernel
def _one_of(state: NDArray, columns: int) -> int:
    while True:
        column = 1 << (WHO, WHAT, NAME)[below(state, 3)]
        if columns & column:
            return column


@kernel
def _hide_in(state: NDArray, pairs: float, draft: Draft, index: int, wanted: int) -> int:
    """Give an event one or two of the ``wanted`` variables, and return how many are left."""
    has_room = wanted > 1 and _columns(draft.story[index, KIND]) != 1 << WHO
    draft.hidden[index] = 2 if has_room and happens(state, pairs) else 1
    return wanted - draft.hidden[index]


@kernel
def _choose_late_events(state: NDArray, habits: Habits, outline: Outline, pairs: float, draft: Draft) -> None:
    """Walk back from the last event, as often as it takes, so that few events give a variable away."""
    wanted, index = outline.variables - outline.aliases, outline.sentences
    while wanted:
        index = (index if index > outline.context else outline.sentences) - 1
        kind = draft.story[index, KIND]
        chance = habits.hiding[2 if HAS_FIELD[kind, WHAT] else int(kind == Kind.SWAP.value)]
        if not draft.hidden[index] and uniform(state) < chance:
            wanted = _hide_in(state, pairs, draft, index, wanted)


@kernel
def _choose_events(state: NDArray, outline: Outline, crowding: float, pairs: float, draft: Draft) -> None:
    """Choose the events that get variables, leaning towards those that someone else could have done."""
    events = outline.sentences - outline.context
    wanted = outline.variables - outline.aliases
    if events > _LONG and wanted:
        # Later events give away what was hidden long before, so hiding anywhere would leave no depth.
        events = int(wanted * (events / wanted) ** uniform(state))
    while wanted:
        index = outline.sentences - events + below(state, events)
        if not draft.hidden[index] and (draft.shared[index] or uniform(state) >= 0.9 * crowding):
            wanted = _hide_in(state, pairs, draft, index, wanted)


@kernel
def _choose_columns(state: NDArray, outline: Outline, draft: Draft, index: int) -> int:
    """Where a sentence's own variables go or, if it has none, where an earlier variable may."""
    columns, hidden = _columns(draft.story[index, KIND]), draft.hidden[index]
    chosen = columns & 1 << WHO
    if columns >> NAME:
        chosen = _one_of(state, columns)
    elif columns >> WHAT and uniform(state) < 0.5 and (hidden or draft.story[index, WHO] >= outline.aliases):
        chosen = 1 << WHAT
    return chosen | _one_of(state, columns & ~chosen) if hidden == 2 else chosen


@kernel
def hide_mentions(state: NDArray, habits: Habits, outline: Outline, crowding: float, draft: Draft) -> None:
    """Variables are numbered in order of appearance, and ``draft.truth`` gets their values."""
    story, variable_of = draft.story, draft.variable_of
    pairs = chance_in_story(state, habits, habits.two_variables)
    for index in range(outline.sentences):
        draft.hidden[index] = 0
    if habits.hiding[0]:
        _choose_late_events(state, habits, outline, pairs, draft)
    else:
        _choose_events(state, outline, crowding, pairs, draft)
    for cell in range(outline.cells):
        variable_of[cell] = -1
    count = 0
    for index in range(outline.sentences):
        chosen = _choose_columns(state, outline, draft, index)
        columns = _columns(story[index, KIND]) if pairs else chosen
        for column in (WHO, WHAT, NAME):
            if not columns >> column & 1:
                continue
            cell = story[index, column]
            has_alias = cell < outline.aliases
            if (draft.hidden[index] and chosen >> column & 1) or (has_alias and variable_of[cell] < 0):
                story[index, column], draft.truth[count] = ~count, cell
                if not has_alias or variable_of[cell] < 0:
                    variable_of[cell] = count
                count += 1
            elif variable_of[cell] >= 0:
                chance = habits.alias_use if has_alias else habits.variable_reuse
                if index < outline.context or uniform(state) < chance:
                    story[index, column] = ~variable_of[cell]
