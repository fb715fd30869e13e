"""Learning values from reward alone.

The answer head learns the chance that each room is right. The query head learns what an episode will still
pay after asking about each variable. The agent answers once asking would cost more than the risk.

In training, ``exploration`` is the share of its queries that are random. Where "cannot tell" is allowed, it
says that with a chance of ``giving_up`` times its doubt: an answer that is never tried is never learned.
"""

import torch
from torch import Tensor

from qraq.agents.base import Agent, chosen, entropy, verdict_loss
from qraq.episodes.batch import Batch, Observation
from qraq.episodes.loop import Decisions, pick_evenly
from qraq.episodes.rules import Rewards
from qraq.errors import require
from qraq.networks.base import MASKED, Network, Scores, log_softmax, softmax, usual_cost
from qraq.story.vocabulary import CANNOT_TELL_ID


def cost_to_go(scores: Scores, costs: Tensor) -> Tensor:
    """``[B, K]``, counting the query itself. It is vast for a variable that cannot be asked.

    A score is minus the cost of the later queries, in units of the story's usual cost.
    """
    return costs - scores.query * usual_cost(costs)


def at_next_turn(values: Tensor, decisions: Decisions, size: int, turns: int) -> Tensor:
    """For each decision, the value at its episode's next one."""
    place = decisions.turn * size + decisions.episode
    return values.new_zeros((turns + 1) * size).scatter_(0, place, values)[place + size]


def doubt_of(scores: Scores) -> Tensor:
    return 1 - softmax(scores.answer).amax(1)


class ValueLearner(Agent):
    saw_labels = False

    def __init__(
        self,
        network: Network,
        rewards: Rewards = Rewards(),
        exploration: float = 0.2,
        value_weight: float = 0.2,
        focus: float = 0.0,
        giving_up: float = 0.15,
    ) -> None:
        super().__init__(network, rewards)
        for name, value in {"exploration": exploration, "giving_up": giving_up}.items():
            require(0 <= value <= 1, f"model.learner.{name}", "must be from 0 to 1.")
        self.exploration, self.giving_up = exploration, giving_up
        self.value_weight, self.focus = value_weight, focus

    def weigh(self, scores: Scores, costs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Whether to ask, the best variable, and the cost still to pay from here."""
        least, variable = cost_to_go(scores, costs).min(1)
        least = least.maximum(chosen(costs, variable))
        risk = (self.rewards.right - self.rewards.wrong) * doubt_of(scores)
        asks = (least < -MASKED / 2) & (risk >= -self.query_reward * least)
        return asks, variable, least * asks

    @torch.no_grad()
    def choose(self, scores: Scores, costs: Tensor, exploration: float = 0.0) -> Tensor:
        asks, variable, _ = self.weigh(scores, costs)
        if exploration:
            explores = torch.rand_like(scores.stop) < exploration
            variable = torch.where(explores, pick_evenly(scores.query > MASKED / 2), variable)
        return torch.where(asks, variable, scores.query.shape[1] + scores.answer.argmax(1))

    @torch.no_grad()
    def explore(self, scores: Scores, costs: Tensor, rooms: Tensor) -> Tensor:
        action, variables = self.choose(scores, costs, self.exploration), scores.query.shape[1]
        allowed, cannot_tell = (rooms == CANNOT_TELL_ID).max(1)
        gives_up = torch.rand_like(scores.stop) < self.giving_up * doubt_of(scores)
        return torch.where(allowed & gives_up & (action >= variables), variables + cannot_tell, action)

    def act(self, observation: Observation) -> Tensor:
        return self.choose(self(observation), observation.costs)

    def loss(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        played, scores = self.play_scored(
            batch, lambda scores, episode, _: self.explore(scores, batch.costs[episode], batch.rooms[episode])
        )
        episode, _, _, action, live = played.decisions
        (size, variables), costs = batch.variables.shape, batch.costs[episode]
        answer_loss = verdict_loss(scores.answer, played.room[episode], played.correct[episode])

        with torch.no_grad():
            still_to_pay = at_next_turn(self.weigh(scores, costs)[2], played.decisions, size, variables + 1)
            doubt = doubt_of(scores)
        # Whether to stop is decided where little doubt is left, so those states count for more. The weight
        # does not depend on the verdict, so the chances that are learned stay true.
        answer_loss = answer_loss * (2 * doubt + 0.02) ** -self.focus
        error = chosen(scores.query, action.clamp(max=variables - 1)) + still_to_pay / usual_cost(costs)[:, 0]
        value_loss = (error * (action < variables)).square() / 2

        decisions = live.sum()
        return ((answer_loss + self.value_weight * value_loss) * live).sum() / decisions, {
            "decisions": decisions,
            "entropy": (entropy(log_softmax(scores.answer.detach())) * live).sum() / decisions,
            "return": self.rewards.total(played.correct, played.cost, self.query_reward).mean(),
        }
