"""The datasets that weigh costs: their fixed splits, with every label and plan, and what they must show."""

import hashlib
import json
from functools import cache
from statistics import mean

import numpy as np
import pytest

import qraq
from qraq.episodes.evaluation import evaluate, reference_player
from qraq.oracle.solution import Solution
from qraq.simulator.spec import load_spec
from qraq.story.files import from_record
from qraq.story.sentences import is_variable
from qraq.story.wordings import Kind
from tests.brute_force import BruteForce
from tests.oracle.stories import BrutePlanner

# Validation, then test. Changing one makes a new version of that dataset.
DIGESTS = {
    "priced": ["248e4db218957b92", "4f20b3c1522f8307"],
    "chain": ["07b60e29d9267277", "5366a763b6d71b2e"],
    "frontier": ["4fa82eadad99758c", "e2243f577bff9ddf"],
    "everything": ["1e407c3991a6811e", "d04763de31c6aebe"],
}
RECORDED = (
    *("id", "context", "events", "question", "truth", "answer", "possible_answers", "relevant", "depth"),
    *("costs", "least_cost", "best_queries"),
)


@cache
def records_of(data, split):
    return list(qraq.generate(data, load_spec(data).size_of(split), split=split))


def digest_of(records):
    text = json.dumps([[record[key] for key in RECORDED] for record in records])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@pytest.mark.parametrize("data", DIGESTS)
def test_fixed_splits_keep_their_texts_labels_and_plans(data):
    splits = [records_of(data, split) for split in ("validation", "test")]
    assert list(map(digest_of, splits)) == DIGESTS[data]
    assert all(record["least_cost"] is not None for records in splits for record in records)


def hidden_kinds(record):
    return {s.kind for s in from_record(record).sentences if any(map(is_variable, s.mentions))}


@cache
def solutions_of(data, count=200):
    return [Solution(from_record(record)) for record in records_of(data, "test")[:count]]


def test_the_test_sets_are_as_hard_as_the_docs_say():
    priced, chain = records_of("priced", "test"), records_of("chain", "test")
    assert all(len(record["possible_answers"]) > 1 for record in priced)
    assert 0.2 <= mean(record["answer"] == "cannot tell" for record in priced) <= 0.35
    assert {cost for record in priced for cost in record["costs"].values()} == {1, 2, 3, 5, 8, "closed"}
    assert min(record["least_cost"] for record in chain) >= 3
    assert mean(record["least_cost"] for record in chain) >= 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "agent", "figure", "lowest", "highest"),
    [
        ("chain", "ask_everything", "efficiency", 0, 0.55),
        ("frontier", "optimal", "mean_queries", 3.5, 14),
        ("frontier", "follow", "efficiency", 0, 0.5),
        ("frontier", "ask_everything", "efficiency", 0, 0.5),
    ],
)
def test_simple_rules_do_poorly_on_the_test_sets(data, agent, figure, lowest, highest):
    assert lowest <= evaluate(reference_player(agent), solutions_of(data, 2000))[0][figure] <= highest


@pytest.mark.parametrize("data", DIGESTS)
def test_optimal_scores_exactly_one_and_follow_stops_only_once_settled(data):
    optimal, _ = evaluate(reference_player("optimal"), solutions_of(data))
    assert (optimal["efficiency"], optimal["unplanned"]) == (1, 0)
    _, trajectories = evaluate(reference_player("follow"), solutions_of(data))
    assert {line["ending"] for line in trajectories} == {"right"}


@pytest.mark.parametrize("data", DIGESTS)
def test_labels_and_plans_agree_with_brute_force(data):
    """On those with the fewest open variables, since brute force tries every order."""
    records = records_of(data, "test")[:300]
    records = sorted(
        (r for r in records if r["least_cost"] and len(r["truth"]) > 3), key=lambda r: len(r["truth"])
    )
    untold = [record for record in records if record["answer"] == "cannot tell"]
    assert untold or data == "chain"
    gifts = [record for record in records if Kind.GIVE in hidden_kinds(record)]
    assert gifts or data in ("priced", "chain")
    for record in records[:4] + untold[:2] + gifts[:2]:
        problem, start = from_record(record), frozenset()
        assert BruteForce(problem).labels().items() <= record.items()
        brute = BrutePlanner(problem)
        assert record["least_cost"] == float(brute.least_cost(start))
        assert record["best_queries"] == sorted(name for name in brute.costs if not brute.regret(start, name))


@pytest.mark.parametrize("data", DIGESTS)
def test_stored_plans_are_those_of_the_text(data):
    for record, solution in zip(records_of(data, "test"), solutions_of(data), strict=False):
        assert (record["least_cost"], record["best_queries"]) == (
            solution.plan().least_cost,
            solution.plan().best,
        )


def test_the_truth_is_any_reading_alike():
    places = []
    for solution in solutions_of("chain", 1000):
        (place,) = np.flatnonzero((solution.truth == solution.readings.values.T).all(1))
        places.append((place + 0.5) / len(solution.readings.answers))
    assert np.histogram(places, 4, (0, 1))[0] == pytest.approx([250] * 4, abs=45)
    spent = evaluate(reference_player("optimal"), solutions_of("chain", 1000))[0]["mean_cost"]
    assert spent == pytest.approx(mean(r["least_cost"] for r in records_of("chain", "test")[:1000]), abs=0.1)


def test_everything_has_every_kind_of_sentence_and_stories_as_plain_as_loc_deep():
    stories = [from_record(record) for record in records_of("everything", "test")[:500]]
    kinds = [{sentence.kind for sentence in problem.sentences} for problem in stories]
    assert set.union(*kinds) == set(Kind) - {Kind.BLANK, Kind.HOLD, Kind.ASK_PERSON, Kind.ASK_OBJECT}
    assert any(sum(map(is_variable, s.mentions)) == 2 for problem in stories for s in problem.sentences)
    assert sum(kind == {Kind.PLACE_PERSON, Kind.MOVE} for kind in kinds) > 100
