"""Putting a drawn story to the oracle: cheap bounds first, then its plan and its relevance table."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel
from qraq.oracle.branch_and_bound import OVER_BUDGET, Planner, fill_best, total_is_within
from qraq.oracle.closed import UNTOLD, hide_closed
from qraq.oracle.differences import Scratch, all_equal
from qraq.oracle.relevance import fill_relevance, find_depth
from qraq.oracle.workspace import NO_CEILING
from qraq.simulator.abreast import Runs, list_abreast
from qraq.simulator.bounds import Groups, total_in_reverse
from qraq.simulator.chance import below, happens
from qraq.simulator.plot import HAS_FIELD, Draft, Habits, Outline, chance_in_story, is_used
from qraq.simulator.spec import DatasetSpec
from qraq.simulator.surface import Lexicon
from qraq.story.arrays import KIND, ORIGIN, ROOM, ProblemArrays
from qraq.story.problem import CLOSED, MAX_COST, MAX_VARIABLES
from qraq.story.vocabulary import CANNOT_TELL_ID
from qraq.world.readings import Search, list_readings
from qraq.world.rules import PACKED_CELLS

_ROUNDING = 1e-9
_EASY = 0.8  # a story is easy in reverse if its least cost is above this share of what that order costs


class Labeller(NamedTuple):
    """What a spec says of costs, and the oracle's working memory."""

    prices: NDArray[np.int64]  # those that a cost is drawn from
    closed_variables: float
    costs: NDArray[np.int64]
    search: Search
    runs: Runs
    groups: Groups
    planner: Planner
    scratch: Scratch
    table: NDArray[np.uint16]

    @classmethod
    def of(cls, spec: DatasetSpec) -> "Labeller":
        cells = spec.people[1] + spec.objects[1]
        return cls(
            prices=np.array(spec.costs, np.int64),
            closed_variables=float(spec.closed_variables),
            costs=np.zeros(MAX_VARIABLES, np.int64),
            search=Search.sized(spec.sentences[1], cells, spec.max_readings),
            runs=Runs.sized(spec.sentences[1], spec.people[1]),
            groups=Groups.sized(spec.max_readings, cells),
            planner=Planner.sized(spec.max_readings),
            scratch=Scratch.sized(spec.variables[1], spec.max_readings),
            table=np.zeros(1 << spec.variables[1], np.uint16),
        )


@kernel
def find_readings(labeller: Labeller, story: NDArray, outline: Outline, subject: int) -> tuple[int, int]:
    """Fill ``labeller.search``. Returns the number of readings, negative past a limit, and the steps."""
    if outline.cells <= PACKED_CELLS:
        return list_abreast(story, outline.people, outline.cells, subject, labeller.search, labeller.runs)
    readings, _, steps = list_readings(story, outline.people, outline.cells, subject, labeller.search)
    return readings, steps


@kernel
def draw_costs(state: NDArray, habits: Habits, labeller: Labeller, truth: NDArray, readings: int) -> None:
    """Price each variable, and blank the closed ones in the readings and in ``truth``."""
    prices, costs, search = labeller.prices, labeller.costs, labeller.search
    priced = is_used(state, habits, len(prices) > 1 or prices[0] > 1)
    closed, any_closed = chance_in_story(state, habits, labeller.closed_variables), False
    for variable in range(len(truth)):
        costs[variable] = prices[below(state, len(prices))] if priced else 1
        if happens(state, closed):
            costs[variable], truth[variable], any_closed = CLOSED, 0, True
    if any_closed and not all_equal(search.answers[:readings]):
        hide_closed(search.values, search.answers[:readings], len(truth), costs, labeller.planner)


@standalone_kernel
def has_least_cost(
    labeller: Labeller, variables: int, readings: int, ends: tuple[float, float], may_be_easy: bool
) -> bool:
    """Whether the least cost is within ``ends``. The planner searches only as far as it takes to tell."""
    values, answers, costs = labeller.search.values, labeller.search.answers[:readings], labeller.costs
    if all_equal(answers):
        return ends[0] == 0
    lowest, highest = math.ceil(ends[0] * readings - _ROUNDING), math.floor(ends[1] * readings + _ROUNDING)
    cheapest, everything = MAX_COST, 0
    for variable in range(variables):
        if not all_equal(values[variable, :readings]):
            cheapest, everything = min(cheapest, costs[variable]), everything + costs[variable]
    at_least, at_most = cheapest * readings, everything * readings
    if at_least < lowest <= at_most or not may_be_easy:
        in_reverse = total_in_reverse(values, answers, costs[:variables], labeller.groups)
        at_most = min(at_most, in_reverse)
        highest = highest if may_be_easy else min(highest, math.floor(_EASY * in_reverse + _ROUNDING))
    if max(at_least, lowest) > min(at_most, highest):
        return False
    unproven = lowest if at_least < lowest else 0, highest if at_most > highest else NO_CEILING
    return unproven == (0, NO_CEILING) or total_is_within(
        values, answers, variables, costs, labeller.planner, unproven
    )


@standalone_kernel
def find_true_depth(labeller: Labeller, truth: NDArray, readings: int, least_depth: int) -> int:
    """Fill the relevance table and return the depth, or -1 if that is plainly below ``least_depth``."""
    values, answers, variables = labeller.search.values, labeller.search.answers[:readings], len(truth)
    if all_equal(answers):
        if least_depth > 0:
            return -1
        for state in range(1 << variables):
            labeller.table[state] = 0
        return 0
    undecided = 0
    for variable in range(variables):
        undecided += not all_equal(values[variable, :readings])
    if undecided < least_depth:
        return -1
    fill_relevance(values, answers, variables, truth, labeller.scratch, labeller.table)
    return find_depth(labeller.table, variables, -1, labeller.scratch.depths)


@kernel
def _true_answer(labeller: Labeller, truth: NDArray, readings: int) -> int:
    for reading in range(readings):
        variable = 0
        while variable < len(truth) and labeller.search.values[variable, reading] == truth[variable]:
            variable += 1
        if variable == len(truth):
            return labeller.search.answers[reading]
    return labeller.search.answers[0]  # all alike, so that closed variables were not blanked


@kernel
def store_labels(
    labeller: Labeller,
    outline: Outline,
    draft: Draft,
    lexicon: Lexicon,
    readings: int,
    out: ProblemArrays,
    at: int,
) -> None:
    """Record the labels of a story that has been dressed."""
    any_closed = False
    for index in range(outline.context, outline.sentences):
        out.ages[at, index] = outline.sentences - index
    for variable in range(outline.variables):
        word, cost = lexicon.variables[variable], labeller.costs[variable]
        out.variables[at, variable], out.costs[at, variable] = word, cost
        out.values[at, variable] = word if cost == CLOSED else lexicon.cells[draft.truth[variable]]
        any_closed |= cost == CLOSED
    for state in range(1 << outline.variables):
        out.relevance[at, state] = labeller.table[state]
    possible = listed = count = 0
    for reading in range(readings):
        possible |= 1 << labeller.search.answers[reading] - UNTOLD
    answer = _true_answer(labeller, draft.truth[: outline.variables], readings)
    for index in range(outline.sentences):
        for column in (ORIGIN, ROOM):
            room = draft.story[index, column]
            if HAS_FIELD[draft.story[index, KIND], column] and not listed >> room & 1:
                out.rooms[at, count] = lexicon.rooms[room]
                out.possible[at, count] = possible >> room - UNTOLD & 1
                if room == answer:
                    out.answer[at] = count
                listed |= 1 << room
                count += 1
    if any_closed:
        out.rooms[at, count], out.possible[at, count] = CANNOT_TELL_ID, possible & 1
        if answer == UNTOLD:
            out.answer[at] = count


@standalone_kernel
def store_plan(labeller: Labeller, truth: NDArray, readings: int, best: NDArray) -> float:
    """Fill a problem's table of best queries and return its least cost; past the budget, blank and NaN."""
    values, answers = labeller.search.values, labeller.search.answers[:readings]
    if all_equal(answers):
        return 0.0
    total = fill_best(values, answers, len(truth), labeller.costs, truth, labeller.planner, best)
    if total != OVER_BUDGET:
        return total / readings
    for state in range(len(best)):
        best[state] = 0
    return math.nan
