"""Filling a block of problems: draw stories, and keep those of a least cost and a depth that are wanted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel
from qraq.simulator.bounds import is_plainly_settled
from qraq.simulator.chance import below, draw_distinct, happens, quantile, scramble, uniform
from qraq.simulator.hiding import hide_mentions
from qraq.simulator.labels import (
    Labeller,
    draw_costs,
    find_readings,
    find_true_depth,
    has_least_cost,
    store_labels,
    store_plan,
)
from qraq.simulator.plot import Draft, Habits, Outline, draw_outline, draw_story, has_room_for_events
from qraq.simulator.spec import DatasetSpec
from qraq.simulator.surface import Lexicon, dress, split_of
from qraq.story.arrays import ROW, ProblemArrays

# Work is counted, not timed, so that a spec fails or succeeds alike on every machine.
_PATIENCE = 1_500_000_000
_BETWEEN_PAUSES = 100_000_000
_RENAMINGS = 400
FILLED, PAUSED, OUT_OF_REACH, NO_TEXT_IN_SPLIT = range(4)
_WORK, _MISFIT = range(2)


class Sampler(NamedTuple):
    """A dataset in compiled form, with all the working memory that drawing from it needs."""

    habits: Habits
    object_questions: float
    variable_weights: NDArray[np.float64]
    by_least_cost: bool
    least_cost: tuple[float, float]
    easy_in_reverse: float
    by_depth: bool  # if not, every problem counts as one of depth 0
    depth_weights: NDArray[np.float64]
    reached: NDArray[np.bool_]  # for each depth, whether a story has ever had it
    lexicon: Lexicon
    draft: Draft
    labeller: Labeller

    @classmethod
    def of(cls, spec: DatasetSpec) -> "Sampler":
        counts = np.arange(spec.variables[1] + 1)
        depth_weights = np.array(spec.depth_weights or [1.0])
        lowest, highest = spec.least_cost or (0, 0)
        return cls(
            habits=Habits.of(spec),
            object_questions=float(spec.object_questions),
            variable_weights=np.exp(spec.variable_skew * counts) * (counts >= spec.variables[0]),
            by_least_cost=spec.least_cost is not None,
            least_cost=(float(lowest), float(highest)),
            easy_in_reverse=float(spec.easy_in_reverse),
            by_depth=spec.depth is not None,
            depth_weights=depth_weights,
            reached=np.zeros(len(depth_weights), np.bool_),
            lexicon=Lexicon.of(spec),
            draft=Draft.sized(spec.sentences[1], spec.people[1] + spec.objects[1]),
            labeller=Labeller.of(spec),
        )


class Block(NamedTuple):
    """Problems that are drawn together, and how far their drawing has got."""

    problems: ProblemArrays
    least_costs: NDArray[np.float64]  # if they are planned; NaN past the planner's budget
    state: NDArray[np.uint64]
    wanted: NDArray[np.int64]  # for each depth, how many places are still empty
    counters: NDArray[np.int64]  # the work since a story was kept, and whether the last one found no text

    @classmethod
    def blank(cls, spec: DatasetSpec, sampler: Sampler, size: int, seed: int, planned: bool) -> "Block":
        block = cls(
            ProblemArrays.blank(size, *spec.shape, planned),
            np.zeros(size),
            np.array([seed], np.uint64),
            np.zeros(len(sampler.depth_weights), np.int64),
            np.zeros(2, np.int64),
        )
        _choose_depths(block.state, sampler.depth_weights, block.problems.depth, block.wanted)
        return block


@kernel
def _choose_depths(state: NDArray, weights: NDArray, depths: NDArray, wanted: NDArray) -> None:
    """Evenly spaced quantiles in random order, so that even a small split has the spec's shares."""
    draw_distinct(state, depths, len(depths), len(depths))
    offset = uniform(state)
    for at in range(len(depths)):
        depths[at] = quantile(weights, (depths[at] + offset) / len(depths))
        wanted[depths[at]] += 1


@standalone_kernel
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
def _try_a_story(sampler: Sampler, block: Block, split: int, least_depth: int) -> tuple[bool, int]:
    """Draw one story, and keep it if it is wanted. Returns whether it was kept, and the work that it took."""
    state, draft, labeller, out = block.state, sampler.draft, sampler.labeller, block.problems
    variables = quantile(sampler.variable_weights, uniform(state))
    if variables < least_depth:
        return False, 100
    outline = draw_outline(state, sampler.habits, variables)
    if not has_room_for_events(outline):
        return False, 100
    crowding = draw_story(state, sampler.habits, outline, draft)
    hide_mentions(state, sampler.habits, outline, crowding, draft)
    subject = below(state, outline.people)
    if outline.cells > outline.people and uniform(state) < sampler.object_questions:
        subject = outline.people + below(state, outline.cells - outline.people)
    story, truth = draft.story[: outline.sentences], draft.truth[:variables]
    work = 100 + 60 * outline.sentences
    if (least_depth or sampler.least_cost[0]) and is_plainly_settled(story, subject):
        return False, work
    readings, steps = find_readings(labeller, story, outline, subject)
    work += 5 * steps
    if readings < 0:
        return False, work
    draw_costs(state, sampler.habits, labeller, truth, readings)
    if sampler.by_least_cost:
        work += 50 * readings * variables
        may_be_easy = not happens(state, 1 - sampler.easy_in_reverse)
        if not has_least_cost(labeller, variables, readings, sampler.least_cost, may_be_easy):
            return False, work
        # The truth played no part so far. Drawn evenly, it makes the best plan exactly the best.
        reading = below(state, readings)
        for variable in range(variables):
            truth[variable] = labeller.search.values[variable, reading]
    depth = find_true_depth(labeller, truth, readings, least_depth)
    if depth > 0:
        work += readings * (200 + readings // 8 + (variables << variables >> 7)) + (2 << variables)
    counts_as = depth if sampler.by_depth else 0
    if not (0 <= counts_as < len(block.wanted) and block.wanted[counts_as]):
        return False, work
    at = 0
    while out.depth[at] != counts_as or out.rooms[at, 0]:
        at += 1
    block.counters[_MISFIT] = not _dress_for_split(state, sampler, outline, subject, split, out.sentences[at])
    if block.counters[_MISFIT]:
        return False, work + _RENAMINGS * 20 * outline.sentences
    store_labels(labeller, outline, draft, sampler.lexicon, readings, out, at)
    if out.best.shape[1]:
        block.least_costs[at] = store_plan(labeller, truth, readings, out.best[at])
    out.depth[at], sampler.reached[counts_as] = depth, True
    block.wanted[counts_as] -= 1
    return True, work


@kernel
def _has_enough(sampler: Sampler, block: Block, needed: int) -> bool:
    """A spec must show that it can reach every depth, however few problems are asked of it."""
    for depth in range(len(block.wanted)):
        if block.wanted[depth] and not sampler.reached[depth]:
            return False
    while needed and block.problems.rooms[needed - 1, 0]:
        needed -= 1
    return needed == 0


@kernel
def fill_block(sampler: Sampler, block: Block, split: int, needed: int) -> int:
    """Go on until the first ``needed`` problems are ``FILLED``, a pause is due, or the spec has failed."""
    least_depth, spent, kept = 0, 0, True
    while not (kept and _has_enough(sampler, block, needed)):
        while block.wanted[least_depth] == 0:
            least_depth += 1
        if block.counters[_WORK] > _PATIENCE and not sampler.reached[least_depth]:
            return NO_TEXT_IN_SPLIT if block.counters[_MISFIT] else OUT_OF_REACH
        if spent > _BETWEEN_PAUSES:
            return PAUSED
        seed = block.state[0]
        kept, work = _try_a_story(sampler, block, split, least_depth)
        if sampler.by_least_cost:  # so that a bound which drops a story sooner leaves the next as it was
            block.state[0] = scramble(~seed)
        block.counters[_WORK], spent = 0 if kept else block.counters[_WORK] + work, spent + work
    return FILLED
