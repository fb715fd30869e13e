from math import log

import pytest
import torch

from qraq.agents.base import learning_rate_factor, verdict_loss
from qraq.agents.muon import orthogonalise
from qraq.agents.supervised import favourite_good_move, supervised_loss
from qraq.agents.value import at_next_turn
from qraq.episodes.loop import Decisions
from qraq.networks.base import MASKED, Scores
from tests.helpers import LAMP, agent_for, batch_of


def test_supervised_loss_by_hand():
    logs = torch.tensor([[1.0, 2.0]] * 2).log()
    scores = Scores(query=logs, stop=torch.zeros(2), answer=logs)
    losses = supervised_loss(scores, torch.tensor([[True, True], [False, False]]), torch.tensor([0, 1]))
    assert losses.tolist() == pytest.approx([-(log(1 / 4) + log(2 / 4)) / 2, -log(1 / 4) - log(2 / 3)])


def test_when_any_relevant_variable_will_do_their_probabilities_add():
    logs = torch.tensor([[1.0, 2.0]] * 3).log()
    relevant = torch.tensor([[True, True], [True, False], [False, False]])
    losses = supervised_loss(Scores(logs, torch.zeros(3), logs), relevant, torch.tensor([0, 0, 1]), True)
    assert losses.tolist() == pytest.approx([-log(3 / 4), -log(1 / 4), -log(1 / 4) - log(2 / 3)])


def test_an_episode_in_the_network_s_own_order_asks_its_favourite_relevant_variable():
    scores = Scores(torch.tensor([[1.0, 2.0, 9.0]] * 3), torch.tensor([9.0, 9.0, -9.0]), torch.zeros(3, 4))
    revealed = torch.tensor([0b000, 0b010, 0b011], dtype=torch.int32)  # $p and $q are needed, and $r is not
    assert favourite_good_move(batch_of(LAMP), scores, torch.zeros(3).long(), revealed).tolist() == [1, 0, 3]


def test_verdict_loss_by_hand():
    scores = torch.tensor([[0.5, 0.3, 0.2]] * 2).log()
    losses = verdict_loss(scores, torch.tensor([1, 1]), torch.tensor([True, False]))
    assert losses.tolist() == pytest.approx([-log(0.3), -log(0.7)])


def test_the_value_learner_answers_when_the_risk_is_below_the_cost_of_asking():
    top = torch.tensor([0.99, 0.99, 0.995, 0.5])  # risks of 0.06, 0.06, 0.03 and 3
    needed = torch.tensor([[3.0, 1.0], [2.0, 3.0], [1.0, 1.0], [-MASKED, -MASKED]])
    scores = Scores(1 - needed, torch.zeros(4), torch.stack([top, 1 - top], 1).log())
    asks, variable, still_needed = agent_for("model=slotRL").weigh(scores)
    assert (asks.tolist(), variable[0], still_needed.tolist()) == (
        [True, False, False, False],
        1,
        [1, 0, 0, 0],
    )


def test_each_decision_finds_its_successor():
    decisions = Decisions(torch.tensor([0, 1, 1, 1]), torch.tensor([0, 0, 1, 2]), None, None, None)
    assert at_next_turn(torch.tensor([5.0, 6, 7, 8]), decisions, size=2, turns=3).tolist() == [0, 7, 8, 0]


def test_the_learning_rate_rises_holds_and_falls():
    assert [learning_rate_factor(step, 1000, 0.6) for step in (0, 19, 400, 700, 999)] == pytest.approx(
        [0.05, 1, 1, 0.5, 0.01]
    )


@pytest.mark.parametrize("shape", [(3, 12, 30), (3, 30, 12)])
def test_muon_evens_out_singular_values(shape):
    values = torch.linalg.svdvals(orthogonalise(torch.randn(shape) * 100))
    assert 0.6 < values.min() <= values.max() < 1.3
