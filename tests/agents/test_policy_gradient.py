import pytest
import torch
from torch import nn

from qraq.agents.base import Agent
from qraq.agents.policy_gradient import PolicyGradient, exploring, returns_to_go
from qraq.episodes.loop import play
from qraq.episodes.rules import Rewards
from qraq.networks.base import MASKED, Network, Scores
from tests.helpers import COIN_FLIP, LAMP, batch_of


class Table(Network):
    """For one variable and two rooms: the scores before the query, and after it."""

    def __init__(self):
        super().__init__(None)
        self.scores = nn.Parameter(torch.tensor([[0.3, -0.2, 0.5, 0.1], [0.0, 0.0, 1.0, -0.4]]))

    def forward(self, observation):
        row = self.scores[(observation.variables[:, 0] == 0).long()]
        return Scores(row[:, :1], row[:, 1], row[:, 2:])


@pytest.mark.parametrize(("exploration", "baseline"), [(0.0, 0.0), (0.1, -1.5)])
def test_the_estimator_averages_to_the_exact_gradient(exploration, baseline):
    agent = PolicyGradient(Table(), Rewards(query=-0.7), exploration)
    agent.baseline.fill_(baseline)
    one = batch_of(COIN_FLIP)
    batch = type(one)(*(field.repeat_interleave(200_000, 0) for field in one))
    (estimate,) = torch.autograd.grad(-agent.loss(batch)[0], agent.network.scores)

    def first(scores):
        return (1 - exploration) * scores.softmax(0)[0] + exploration / 2

    before, after = agent.network.scores
    ask, right_at_once, right_later = first(before[:2]), first(before[2:]), first(after[2:])
    expected_return = ask * (-0.7 + 6 * right_later - 5) + (1 - ask) * (6 * right_at_once - 5)
    (exact,) = torch.autograd.grad(expected_return, agent.network.scores)
    assert exact.abs().max() > 0.5
    torch.testing.assert_close(estimate, exact, atol=0.01, rtol=0)


def test_an_action_earns_only_what_follows_it():
    batch = batch_of(COIN_FLIP, LAMP)._replace(costs=torch.tensor([[3.0, 0, 0], [1, 5, 2]]))
    turns = iter([[0, 0], [3, 1], [2], [3]])
    played = play(batch, lambda *_: torch.tensor(next(turns)))
    played = played._replace(correct=torch.tensor([True, False]))
    returns = returns_to_go(played, Rewards(), torch.tensor(-0.1))
    assert returns[played.decisions.episode == 0].tolist() == pytest.approx([0.7, 1])
    assert returns[played.decisions.episode == 1].tolist() == pytest.approx([-5.8, -5.7, -5.2, -5])


def test_exploration_spreads_over_allowed_actions_only():
    mixed = exploring(torch.tensor([[3.0, 1.0, 0.0]]).log().clamp(min=MASKED), 0.1).exp()
    assert mixed[0].tolist() == pytest.approx([0.9 * 0.75 + 0.05, 0.9 * 0.25 + 0.05, 0])


def test_the_baseline_is_a_running_average(monkeypatch):
    agent = PolicyGradient(Table(), Rewards(), baseline_rate=0.5)
    monkeypatch.setattr(Agent, "on_train_batch_end", lambda *_: None)
    for value in (4.0, 0.0):
        agent.on_train_batch_end({"figures": {"return_to_go": torch.tensor(value)}}, None, 0)
    assert agent.baseline == 1
