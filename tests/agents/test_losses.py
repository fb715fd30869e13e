from math import log

import pytest
import torch

from qraq.agents.base import verdict_loss
from qraq.agents.muon import orthogonalise
from qraq.agents.plan import Plan
from qraq.agents.supervised import Supervised, good_moves, query_loss
from qraq.agents.value import ValueLearner, at_next_turn
from qraq.episodes.loop import Decisions
from qraq.networks.base import MASKED, Network, Scores
from qraq.story.vocabulary import CANNOT_TELL_ID
from tests.helpers import COIN_FLIP, LAMP, batch_of, opening


class Fixed(Network):
    """Gives every state the same scores, and remembers which variables were hidden."""

    def __init__(self, query):
        super().__init__(None)
        self.query, self.seen = torch.tensor([query]), []

    def forward(self, observation):
        self.seen.append((observation.variables[0] > 0).tolist())
        size, rooms = observation.rooms.shape
        return Scores(self.query.expand(size, -1), torch.zeros(size), torch.zeros(size, rooms))


@pytest.mark.parametrize(
    ("any_will_do", "of_both"), [(False, -(log(1 / 4) + log(2 / 4)) / 2), (True, -log(3 / 4))]
)
def test_the_query_loss_by_hand(any_will_do, of_both):
    logs = torch.tensor([[1.0, 2.0]] * 3).log()
    good = good_moves(torch.tensor([[True, True], [False, True], [False, False]]))
    losses = query_loss(Scores(logs, torch.zeros(3), logs), good, any_will_do)
    assert losses.tolist() == pytest.approx([of_both, -log(2 / 4), -log(1 / 4)])


def test_the_answer_is_learned_only_once_it_is_settled():
    loss, _ = Supervised(Fixed([0.0])).loss(batch_of(COIN_FLIP))
    assert loss == pytest.approx(log(2))


def test_an_episode_in_the_network_s_own_order_asks_its_favourite_relevant_variable():
    network = Fixed([1.0, 2.0, 9.0])  # $p and $q are needed, and $r is not
    Supervised(network, own_order=True).loss(batch_of(LAMP))
    assert network.seen == [[True, True, True], [True, False, True], [False, False, True]]


def test_only_the_best_queries_are_taught_where_there_is_a_plan():
    agent, start = Supervised(Fixed([0.0] * 3), best_queries=True), torch.zeros(3, dtype=torch.int32)
    batch = batch_of(LAMP, LAMP, LAMP)  # $p and $q are relevant
    best = torch.zeros_like(batch.relevance)
    best[:, 0] = torch.tensor([0b110, 0b100, 0])
    wanted = agent.wanted(batch._replace(best=best), torch.arange(3), start)
    assert wanted.int().tolist() == [[0, 1, 0, 0], [0, 0, 1, 0], [1, 1, 0, 0]]


def test_verdict_loss_by_hand():
    scores = torch.tensor([[0.5, 0.3, 0.2]] * 2).log()
    losses = verdict_loss(scores, torch.tensor([1, 1]), torch.tensor([True, False]))
    assert losses.tolist() == pytest.approx([-log(0.3), -log(0.7)])


def test_the_value_learner_answers_when_the_risk_is_below_the_cost_of_asking():
    top = torch.tensor([0.99, 0.99, 0.995, 0.5])  # risks of 0.06, 0.06, 0.03 and 3
    needed = torch.tensor([[3.0, 1.0], [2.0, 3.0], [1.0, 1.0], [-MASKED, -MASKED]])
    scores = Scores(1 - needed, torch.zeros(4), torch.stack([top, 1 - top], 1).log())
    asks, variable, still_needed = ValueLearner(Fixed([])).weigh(scores, torch.ones(4, 2))
    assert (asks.tolist(), variable[0], still_needed.tolist()) == (
        [True, False, False, False],
        1,
        [1, 0, 0, 0],
    )


def test_the_value_learner_weighs_each_query_s_cost_with_what_follows():
    costs = torch.tensor([[8.0, 2.0]] * 3)  # the usual cost is 4
    later, top = torch.tensor([[0.0, 1.0], [0.0, 2.0], [0.0, 2.0]]), torch.tensor([0.5, 0.5, 0.95])
    scores = Scores(-later, torch.zeros(3), torch.stack([top, 1 - top], 1).log())
    asks, variable, to_pay = ValueLearner(Fixed([])).weigh(scores, costs)
    assert (asks.tolist(), variable.tolist()) == ([True, True, False], [1, 0, 0])
    assert to_pay.tolist() == pytest.approx([6, 8, 0])


def test_each_decision_finds_its_successor():
    decisions = Decisions(torch.tensor([0, 1, 1, 1]), torch.tensor([0, 0, 1, 2]), None, None, None)
    assert at_next_turn(torch.tensor([5.0, 6, 7, 8]), decisions, size=2, turns=3).tolist() == [0, 7, 8, 0]


def test_the_learning_rate_rises_holds_and_falls():
    assert [Plan(steps=1000).rate(step) for step in (0, 19, 400, 700, 999)] == pytest.approx(
        [0.05, 1, 1, 0.5, 0.01]
    )


@pytest.mark.parametrize("shape", [(3, 12, 30), (3, 30, 12)])
def test_muon_evens_out_singular_values(shape):
    values = torch.linalg.svdvals(orthogonalise(torch.randn(shape) * 100))
    assert 0.6 < values.min() <= values.max() < 1.3


@pytest.mark.parametrize(("caution", "asks"), [(1.0, False), (1.9, False), (2.1, True)])
def test_a_cautious_agent_answers_only_at_long_enough_odds(caution, asks):
    agent = Supervised(Fixed([-log(2)]), caution=caution)
    assert (agent.act(opening(batch_of(COIN_FLIP))).item() == 0) == asks


def test_the_value_learner_tries_cannot_tell_only_as_an_answer_and_where_it_is_allowed():
    rooms = torch.tensor([[1, 2, CANNOT_TELL_ID], [1, 2, 0], [1, 2, CANNOT_TELL_ID]]).repeat(4000, 1)
    query = torch.tensor([[MASKED], [MASKED], [0.0]]).repeat(4000, 1)  # only the third has something to ask
    answer = torch.tensor([[0.6, 0.4, 1e-10]]).log().expand(len(rooms), -1)
    learner, scores = ValueLearner(Fixed([]), giving_up=0.5), Scores(query, query[:, 0], answer)
    allowed, forbidden, asking = learner.explore(scores, torch.ones_like(query), rooms).view(-1, 3).T
    assert (set(allowed.tolist()), set(forbidden.tolist()), set(asking.tolist())) == ({1, 3}, {1}, {0})
    assert (allowed == 3).float().mean().item() == pytest.approx(0.5 * 0.4, abs=0.02)
