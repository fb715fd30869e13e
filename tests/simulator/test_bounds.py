"""The simulator's short cuts, against the general search and the planner."""

import math

import numpy as np
import pytest

from qraq.oracle.branch_and_bound import fill_totals
from qraq.oracle.plan import workspace
from qraq.simulator.bounds import is_plainly_settled, total_in_reverse
from qraq.simulator.chance import below, between
from qraq.simulator.hiding import hide_mentions
from qraq.simulator.labels import draw_costs, find_readings, has_least_cost
from qraq.simulator.plot import draw_outline, draw_story, has_room_for_events
from qraq.simulator.sampler import Sampler
from qraq.simulator.spec import load_spec
from qraq.world.readings import TOO_MANY_READINGS, Search, list_readings

SPECS = {
    "priced": {},
    "chain": {},
    "frontier": {"variables": [6, 16], "variable_skew": 0},
    "everything": {"feature_share": 0.8, "rooms": [2, 12], "people": [2, 12], "objects": [0, 2]},
}


def drafts(data, count):
    """Stories as they are drawn, before anything rejects them."""
    spec = load_spec(data, **SPECS[data])
    sampler, state = Sampler.of(spec), np.array([7], np.uint64)
    for _ in range(count):
        outline = draw_outline(state, sampler.habits, between(state, spec.variables))
        if has_room_for_events(outline):
            crowding = draw_story(state, sampler.habits, outline, sampler.draft)
            hide_mentions(state, sampler.habits, outline, crowding, sampler.draft)
            yield (
                sampler,
                state,
                outline,
                sampler.draft.story[: outline.sentences],
                below(state, outline.cells),
            )


def cost_in_reverse(values, answers, costs):
    total = 0
    for reading in range(len(answers)):
        left = np.ones(len(answers), bool)
        for variable in reversed(range(len(costs))):
            total += costs[variable] * (len(set(answers[left])) > 1)
            left &= values[variable] == values[variable, reading]
    return total


@pytest.mark.parametrize("data", SPECS)
def test_the_quick_search_lists_the_same_readings_and_only_settled_stories_look_settled(data):
    counts, plainly_settled = [], 0
    for sampler, _, outline, story, subject in drafts(data, 1000):
        quick = sampler.labeller.search
        general = Search.sized(len(story), outline.cells, len(quick.answers))
        counts.append(count := list_readings(story, outline.people, outline.cells, subject, general)[0])
        assert find_readings(sampler.labeller, story, outline, subject)[0] == count
        if count > 0:
            listed = np.s_[: outline.variables, :count]
            assert np.array_equal(quick.values[listed], general.values[listed])
            assert np.array_equal(quick.answers[:count], general.answers[:count])
            if is_plainly_settled(story, subject):
                plainly_settled += 1
                assert len(set(general.answers[:count])) == 1
    assert TOO_MANY_READINGS in counts
    assert plainly_settled


@pytest.mark.parametrize("data", SPECS)
def test_the_bounds_accept_exactly_the_stories_that_the_planner_would(data):
    verdicts = []
    for sampler, state, outline, story, subject in drafts(data, 250):
        labeller, variables = sampler.labeller, outline.variables
        readings, _ = find_readings(labeller, story, outline, subject)
        if not 0 < readings <= 60:
            continue
        draw_costs(state, sampler.habits, labeller, sampler.draft.truth[:variables], readings)
        values, answers = (
            labeller.search.values[:variables, :readings].copy(),
            labeller.search.answers[:readings],
        )
        costs = labeller.costs[:variables]
        least = fill_totals(values, answers, variables, costs, workspace(), np.empty(variables, np.int64))
        in_reverse = cost_in_reverse(values, answers, costs)
        assert not least or total_in_reverse(values, answers, costs, labeller.groups) == in_reverse
        for lowest in (0, least, least + 1):
            for highest in (max(least - 1, lowest), least + 1, 1000 * readings):
                ends, within = (lowest / readings, highest / readings), lowest <= least <= highest
                assert has_least_cost(labeller, variables, readings, ends, True) == within
                verdicts.append(has_least_cost(labeller, variables, readings, ends, False))
                assert verdicts[-1] == (within and least <= math.floor(in_reverse * 4 / 5))
    assert 0 < sum(verdicts) < len(verdicts)
