import numpy as np
import pytest
import torch

from qraq.api import solution_of
from qraq.episodes.batch import Batch
from qraq.episodes.encoding import encode
from qraq.episodes.evaluation import episodes_of, evaluate, reference_metrics, reference_player
from qraq.episodes.loop import judge, play
from qraq.episodes.metrics import METRICS, Outcome
from qraq.episodes.reference import REFERENCE_AGENTS, ask_everything
from qraq.oracle.solution import Solution
from qraq.simulator.records import split_problems
from qraq.simulator.spec import load_spec
from qraq.story.vocabulary import CANNOT_TELL_ID, SPELLING
from tests.brute_force import rescore
from tests.helpers import COIN_FLIP, batch_of, opening, simulated
from tests.oracle.stories import priced_story


@pytest.fixture(scope="module")
def solutions():
    return list(map(Solution, split_problems(load_spec("mixed", test_size=150), "test")))


@pytest.mark.parametrize("name", REFERENCE_AGENTS)
def test_metrics_match_a_brute_force_rescoring(name, solutions):
    metrics, trajectories = evaluate(reference_player(name), solutions)
    assert {key: metrics[key] for key in METRICS} == rescore([s.problem for s in solutions], trajectories)


def test_reference_agents_frame_a_result(solutions):
    frame = reference_metrics(solutions)
    assert [frame["oracle"][key] for key in METRICS] == [1, 1, 1, 1]
    assert (frame["optimal"]["efficiency"], frame["optimal"]["verdicts"]["costly"]) == (1, 0)
    assert frame["follow"]["endings"]["right"] == len(solutions)
    assert frame["ask_everything"]["answer_accuracy"] == 1
    assert frame["ask_everything"]["mean_queries"] == np.mean([len(s.problem.variables) for s in solutions])
    assert frame["never_ask"]["trajectory_completeness"] == np.mean([s.depth == 0 for s in solutions])
    assert frame["never_ask"]["query_accuracy"] is None


def test_a_batch_is_judged_like_one_episode_at_a_time():
    group = [Solution(priced_story(seed)) for seed in range(200)]
    batch = Batch.of(encode(group))
    together, _ = judge(batch, reference_player("random")(batch))
    apart = Outcome.join(episode.outcome for episode in episodes_of(reference_player("random"), group))
    assert all(np.array_equal(*columns) for columns in zip(together, apart, strict=True))


def test_closed_variables_are_shown_as_such_and_cannot_be_asked():
    story = (
        COIN_FLIP.replace("Where", "$w goes to the porch. Where") + "; $w = Ben\nCOSTS. $v = closed; $w = 8"
    )
    seen = opening(batch_of(story))
    assert seen.costs.tolist() == [[0, 8]]
    assert ((seen.closed > 0).tolist(), (seen.variables > 0).tolist()) == ([[True, False]], [[False, True]])
    assert seen.rooms[0, -1] == CANNOT_TELL_ID
    assert CANNOT_TELL_ID not in batch_of(story).without_cannot_tell().rooms


def test_a_reply_replaces_every_occurrence_and_nothing_else():
    story = "$u is in the hall. Ben is in the hall. $u goes to the attic. $v goes to the porch. Where is Ada?"
    story += " GT. $u = Ada; $v = Ben"
    batch = batch_of(story, known=load_spec("broad", rooms=12, variables_in_vocabulary=26).vocabulary)
    seen = batch.observe(torch.tensor([0]), torch.tensor([0b01], dtype=torch.int32))
    text = [" ".join(SPELLING[word] for word in row if word) for row in seen.words[0].tolist()]
    assert text == [
        "where is Ada",
        "Ada is in the hall",
        "Ben is in the hall",
        "Ada goes to the attic",
        "$v goes to the porch",
    ]
    assert [SPELLING[word] for word in seen.variables[0].tolist()] == ["", "$v"]
    assert seen.ages.tolist() == [[0, 0, 2, 1]]
    assert seen.holds.tolist() == [[[1, 0, 1, 0], [0, 0, 0, 1]]]


def test_fixed_shapes_give_the_same_outcomes():
    batch = simulated("alias", 100)
    outcomes = [
        judge(batch, play(batch, lambda *state: ask_everything(batch, None, *state), fixed))[0]
        for fixed in (False, True)
    ]
    assert all(np.array_equal(*columns) for columns in zip(*outcomes, strict=True))


def test_the_sixteenth_variable_can_be_relevant():
    aliases = "".join(f"$a{n} is Ben. " for n in range(15))
    metrics, (line,) = evaluate(reference_player("oracle"), [solution_of(aliases + COIN_FLIP)])
    assert (line["queries"], metrics["trajectory_completeness"]) == (["$v"], 1)
