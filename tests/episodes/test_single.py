import copy
import pickle
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import qraq
from qraq.api import solution_of
from qraq.episodes.rules import Rewards
from qraq.episodes.single import Game, SingleEpisode
from qraq.oracle.solution import Solution
from tests.helpers import COIN_FLIP
from tests.oracle.stories import BrutePlanner, priced_story

STORY = """Fay is in the den. Gus is in the den. Hana is in the den. Ivo is in the loft. Jun is in the loft.
Kit is in the shed. $a goes from the den to the yard. $b goes from the den to the yard.
$c goes from the yard to the barn. $d goes from the shed to the cave. $e goes from the loft to the cave.
$f goes from the cave to the pond. Where is Fay?
GT. $a = Gus; $b = Fay; $c = Fay; $d = Kit; $e = Ivo"""


def episode_of(problem):
    return SingleEpisode(Game.of(Solution(problem)), Rewards(query=-1.0))


def priced():
    return episode_of(replace(solution_of(STORY).problem, costs={"$e": 4, "$f": 0}))


def test_each_turn_gets_the_first_verdict_that_fits():
    episode = priced()
    rewards = [episode.waste_turn(), *map(episode.query, ["$z", "$f", "$d", "$e", "$E", "$a", "$c"])]
    assert rewards == [-1, -1, -1, -1, -4, -4, -1, -1]
    assert episode.verdicts == [
        *("unreadable", "unknown", "closed", "deducible", "irrelevant", "repeated", "costly", "best")
    ]
    assert episode.regrets == [1, 1, 1, 1, 4, 4, 1 / 3, 0]
    assert (episode.score, episode.cost) == (0, 14)
    episode.answer("barn")
    assert episode.score == episode.efficiency == pytest.approx(2 / (2 + 12 + 1 / 3))


@pytest.mark.parametrize(
    ("queries", "answer", "ending", "score"),
    [
        (["$c"], "barn", "right", 1),
        (["$c", "$e"], "barn", "right", 1 / 3),
        (["$c"], "yard", "wrong", 0),
        ([], "barn", "lucky", 0),
        ([], "cannot tell", "premature", 0),
        (["$c"] * 9, None, "no_answer", 0),
    ],
)
def test_endings(queries, answer, ending, score):
    episode = priced()
    for name in queries:
        episode.query(name)
    if answer:
        episode.answer(answer)
    assert (episode.done, episode.ending, episode.score, episode.efficiency) == (True, ending, score, score)
    assert "$e" not in queries or episode.verdicts == ["best", "late"]


def test_naming_the_true_room_is_wrong_when_nobody_can_tell():
    problem = replace(solution_of(COIN_FLIP).problem, costs={"$v": 0})
    for answer, ending in (("hall", "wrong"), ("Cannot tell", "right")):
        episode = episode_of(problem)
        episode.answer(answer)
        assert episode.ending == ending


@given(st.integers(0, 10**6))
def test_efficiency_agrees_with_brute_force(seed):
    problem, chance = priced_story(seed), random.Random(seed)
    episode, names = episode_of(problem), [*problem.variables, "$nobody"]
    for name in chance.sample(names, chance.randint(0, len(names))) + chance.sample(names, 1):
        episode.query(name)
    episode.answer(episode.game.answer)
    expected = BrutePlanner(problem).efficiency(episode.queries, episode.answered)
    assert episode.efficiency == pytest.approx(float(expected))


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda episode: pickle.loads(pickle.dumps(episode))])
def test_a_copy_plays_on_by_itself(twin_of):
    episode = qraq.Episode(COIN_FLIP)
    twin = twin_of(episode)
    twin.step("QUERY $v")
    twin.step("ANSWER hall")
    assert (twin.score, episode.done, episode.queries) == (1, False, [])


@pytest.mark.parametrize("value", [float("nan"), float("inf"), "1", True, None])
def test_a_reward_is_a_finite_number(value):
    with pytest.raises(qraq.QraqError, match=r"reward\.query: must be a finite number"):
        Rewards(query=value)
