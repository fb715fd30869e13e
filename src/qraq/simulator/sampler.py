"""Filling a block of problems: draw stories, label them, and keep those of a depth that is still wanted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel
from qraq.oracle.relevance import Scratch, fill_relevance, find_depth
from qraq.simulator.chance import below, draw_distinct, quantile, uniform
from qraq.simulator.plot import Draft, Habits, Outline, draw_outline, draw_story, has_room_for_events
from qraq.simulator.spec import DatasetSpec
from qraq.simulator.surface import Lexicon, dress, split_of
from qraq.story.arrays import ORIGIN, ROOM, ROW, ProblemArrays
from qraq.world.readings import Search, list_readings
from qraq.world.rules import room_of

# Work is counted, not timed, so that a spec fails or succeeds alike on every machine.
_PATIENCE = 1_500_000_000
_RENAMINGS = 400
NO_FAILURE = -1
NO_TEXT_IN_SPLIT = -2


class Sampler(NamedTuple):
    """A dataset in compiled form, with all the working memory that drawing from it needs."""

    habits: Habits
    object_questions: float
    variable_weights: NDArray[np.float64]
    depth_weights: NDArray[np.float64]
    lexicon: Lexicon
    draft: Draft
    search: Search
    scratch: Scratch
    table: NDArray[np.uint16]
    wanted: NDArray[np.int64]  # for each depth, how many places of the block are still empty
    reached: NDArray[np.bool_]  # for each depth, whether a story has ever had it

    @classmethod
    def of(cls, spec: DatasetSpec) -> "Sampler":
        sentences, cells, variables = spec.sentences[1], spec.people[1] + spec.objects[1], spec.variables[1]
        counts = np.arange(variables + 1)
        depth_weights = np.zeros(spec.depth[1] + 1)
        depth_weights[spec.depths] = spec.depth_shares[spec.depths] if spec.depth_shares else 1
        return cls(
            habits=Habits.of(spec),
            object_questions=float(spec.object_questions),
            variable_weights=np.exp(spec.variable_skew * counts) * (counts >= spec.variables[0]),
            depth_weights=depth_weights,
            lexicon=Lexicon.of(spec),
            draft=Draft.sized(sentences, cells),
            search=Search.sized(sentences, cells, spec.max_readings),
            scratch=Scratch.sized(variables, spec.max_readings),
            table=np.zeros(1 << variables, np.uint16),
            wanted=np.zeros(len(depth_weights), np.int64),
            reached=np.zeros(len(depth_weights), np.bool_),
        )


@kernel
def _label(sampler: Sampler, outline: Outline, readings: int, least_depth: int) -> int:
    """Fill the relevance table and return the depth, or -1 if that is plainly below ``least_depth``."""
    values, answers = sampler.search.values, sampler.search.answers[:readings]
    if _all_equal(answers):
        if least_depth > 0:
            return -1
        for state in range(1 << outline.variables):
            sampler.table[state] = 0
        return 0
    undecided = 0
    for variable in range(outline.variables):
        undecided += not _all_equal(values[variable, :readings])
    if undecided < least_depth:
        return -1
    fill_relevance(values, answers, outline.variables, sampler.draft.truth, sampler.scratch, sampler.table)
    return find_depth(sampler.table, outline.variables, -1, sampler.scratch.depths)


@kernel
def _all_equal(numbers: NDArray) -> bool:
    index = 1
    while index < len(numbers) and numbers[index] == numbers[0]:
        index += 1
    return index == len(numbers)


@kernel
def _store(
    sampler: Sampler, outline: Outline, subject: int, readings: int, out: ProblemArrays, at: int
) -> None:
    """Record the labels of a story that has been dressed."""
    lexicon = sampler.lexicon
    for index in range(outline.context, outline.sentences):
        out.ages[at, index] = outline.sentences - index
    for variable in range(outline.variables):
        out.variables[at, variable] = lexicon.variables[variable]
        out.costs[at, variable] = 1
        out.values[at, variable] = lexicon.cells[sampler.draft.truth[variable]]
    for state in range(1 << outline.variables):
        out.relevance[at, state] = sampler.table[state]
    possible = listed = count = 0
    for reading in range(readings):
        possible |= 1 << sampler.search.answers[reading]
    answer = room_of(sampler.draft.world, subject)
    for index in range(outline.sentences):
        for column in (ORIGIN, ROOM):
            room = sampler.draft.story[index, column]
            if out.sentences[at, 1 + index, column] and not listed >> room & 1:
                out.rooms[at, count], out.possible[at, count] = lexicon.rooms[room], possible >> room & 1
                if room == answer:
                    out.answer[at] = count
                listed |= 1 << room
                count += 1


@kernel
def _dress_for_split(
    state: NDArray, sampler: Sampler, outline: Outline, subject: int, split: int, sentences: NDArray
) -> bool:
    story = sampler.draft.story[: outline.sentences]
    for _ in range(_RENAMINGS):
        dress(state, story, outline, subject, sampler.lexicon, sentences)
        if split_of(sentences[: 1 + outline.sentences]) == split:
            return True
    for index in range(len(sentences)):
        for column in range(ROW):
            sentences[index, column] = 0
    return False


@kernel
def fill_block(state: NDArray, sampler: Sampler, split: int, out: ProblemArrays) -> int:
    """Fill blank arrays. Returns ``NO_FAILURE``, ``NO_TEXT_IN_SPLIT`` or a depth that is out of reach."""
    wanted, size = sampler.wanted, len(out.depth)
    for depth in range(len(wanted)):
        wanted[depth] = 0
    # Evenly spaced quantiles in random order, so that even a small split has the spec's shares.
    draw_distinct(state, out.depth, size, size)
    offset = uniform(state)
    for at in range(size):
        out.depth[at] = quantile(sampler.depth_weights, (out.depth[at] + offset) / size)
        wanted[out.depth[at]] += 1
    least_depth = work = 0
    misfit = False
    while True:
        while least_depth < len(wanted) and wanted[least_depth] == 0:
            least_depth += 1
        if least_depth == len(wanted):
            return NO_FAILURE
        if work > _PATIENCE and not sampler.reached[least_depth]:
            return NO_TEXT_IN_SPLIT if misfit else least_depth
        work += 100
        variables = quantile(sampler.variable_weights, uniform(state))
        if variables < least_depth:
            continue
        outline = draw_outline(state, sampler.habits, variables)
        if not has_room_for_events(outline):
            continue
        draw_story(state, sampler.habits, outline, sampler.draft)
        subject = below(state, outline.people)
        if outline.cells > outline.people and uniform(state) < sampler.object_questions:
            subject = outline.people + below(state, outline.cells - outline.people)
        story = sampler.draft.story[: outline.sentences]
        readings, _, steps = list_readings(story, outline.people, outline.cells, subject, sampler.search)
        work += 60 * outline.sentences + 5 * steps
        if readings < 0:
            continue
        depth = _label(sampler, outline, readings, least_depth)
        if depth > 0:
            work += readings * (readings + (variables << variables >> 6)) + (variables << variables)
        if not (0 <= depth < len(wanted) and wanted[depth]):
            continue
        at = 0
        while out.depth[at] != depth or out.rooms[at, 0]:
            at += 1
        misfit = not _dress_for_split(state, sampler, outline, subject, split, out.sentences[at])
        work += _RENAMINGS * 20 * outline.sentences
        if not misfit:
            _store(sampler, outline, subject, readings, out, at)
            wanted[depth] -= 1
            sampler.reached[depth], work = True, 0
