from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qraq
from qraq.api import solution_of
from qraq.oracle import plan
from qraq.oracle.branch_and_bound import fill_best, total_is_within
from qraq.oracle.solution import Solution
from qraq.oracle.workspace import NO_CEILING, Planner
from qraq.story.sentences import Sentence
from tests.brute_force import BruteForce
from tests.oracle.stories import BrutePlanner, priced_story

SEEDS = st.integers(0, 10**6)
THREE = "Fay is in the den. Gus is in the den. Hana is in the den. "
TWO_OUT_ONE_ON = THREE + (
    "$x goes from the den to the yard. $y goes from the den to the yard. $z goes from the yard to the shed. "
)
ALL_OUT = THREE + (
    "$x goes from the den to the yard. $y goes from the den to the shed. $z goes from the den to the shed. "
)


def states(solution):
    """Each set of open variables, as a mask and as its true replies."""
    for revealed in range(len(solution.table)):
        names = solution.variable_names(revealed)
        if set(names) <= set(solution.values):
            yield revealed, frozenset((name, solution.values[name]) for name in names)


@pytest.mark.parametrize(
    ("story", "costs", "least_cost", "regrets"),
    [
        (TWO_OUT_ONE_ON, {}, 2, {"$x": 1 / 3, "$y": 1 / 3, "$z": 0}),
        (ALL_OUT, {"$x": 5}, 5 / 3, {"$x": 10 / 3, "$y": 0, "$z": 0}),
        (ALL_OUT, {"$x": 0}, 5 / 3, {"$y": 0, "$z": 0}),
        (THREE + "$x goes from the den to the yard. ", {"$x": 0}, 0, {}),
    ],
)
def test_worked_stories(story, costs, least_cost, regrets):
    problem = replace(solution_of(story + "Where is Fay?").problem, costs=costs)
    assert Solution(problem).plan() == (least_cost, regrets)


@settings(max_examples=150)
@given(SEEDS)
def test_plans_and_relevance_agree_with_brute_force_in_every_state(seed):
    problem = priced_story(seed)
    solution, brute, labels = Solution(problem), BrutePlanner(problem), BruteForce(problem)
    assert labels.labels().items() <= solution.labels().items()
    for revealed, replies in states(solution):
        regrets = {name: float(brute.regret(replies, name)) for name in brute.costs}
        assert solution.plan(revealed) == (float(brute.least_cost(replies)), regrets)
        assert solution.possible_answers(revealed) == labels.possible(replies)


@given(SEEDS)
def test_the_table_of_best_queries_covers_wherever_they_lead(seed):
    solution = Solution(priced_story(seed))
    table, reached = np.ones(len(solution.table), np.uint16), {0}
    story = (solution.readings.values, solution.readings.answers, len(solution.costs), solution.costs)
    total = fill_best(*story, solution.truth, plan.workspace(), table)
    assert total / len(solution.readings.answers) == solution.plan().least_cost
    for revealed, best in enumerate(table.tolist()):
        assert solution.variable_names(best) == (solution.plan(revealed).best if revealed in reached else [])
        reached |= {revealed | 1 << variable for variable in range(16) if best >> variable & 1}
    for lowest, highest in product((0, total, total + 1), (total // 2, total - 1, total, NO_CEILING)):
        assert total_is_within(*story, plan.workspace(), (lowest, highest)) == (lowest <= total <= highest)


@given(SEEDS)
def test_doubling_every_cost_doubles_the_least_cost(seed):
    problem = priced_story(seed)
    dearer = replace(problem, costs={name: 2 * cost for name, cost in problem.costs.items()})
    cheap, dear = Solution(problem).plan(), Solution(dearer).plan()
    assert (dear.least_cost, dear.best) == (2 * cheap.least_cost, cheap.best)


@given(SEEDS)
def test_renaming_and_reordering_the_cast_change_nothing(seed):
    problem = priced_story(seed)
    new = {"Ada": "Zed", "Ben": "Ada", "key": "map", "hall": "attic", "attic": "hall"}
    new |= {name: f"$w{9 - slot}" for slot, name in enumerate(problem.variables)}
    *story, question = (
        Sentence(s.wording, *(new.get(word, word) for word in s.mentions))
        for s in (*problem.sentences, problem.question)
    )
    story[:3] = story[2::-1]
    renamed = replace(
        problem,
        sentences=tuple(story),
        question=question,
        truth={new[name]: new.get(value, value) for name, value in problem.truth.items()},
        costs={new[name]: cost for name, cost in problem.costs.items()},
    )
    least_cost, regrets = Solution(problem).plan()
    assert Solution(renamed).plan() == (least_cost, {new[name]: each for name, each in regrets.items()})


def test_a_story_past_the_budget_is_still_solved_and_played(monkeypatch):
    monkeypatch.setattr(plan, "workspace", lambda: Planner.sized(100, budget=1))
    story = TWO_OUT_ONE_ON + "Where is Fay? GT. $x = Gus; $y = Fay; $z = Fay"
    labels = qraq.solve(story)
    assert (labels["answer"], labels["least_cost"], labels["best_queries"]) == ("shed", None, None)
    episode = qraq.Episode(story)
    episode.step("QUERY $z")
    episode.step("ANSWER shed")
    assert (episode.ending, episode.regrets, episode.efficiency) == ("right", [None], None)
