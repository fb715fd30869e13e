"""Learning values from reward alone.

The answer head learns the chance that each room is right. The query head learns how many queries an episode
will still need if it asks about each variable. The agent answers once asking would cost more than the risk.
"""

import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from qraq.agents.base import Agent, chosen, entropy, verdict_loss
from qraq.episodes.batch import Batch, Observation
from qraq.episodes.loop import Decisions, pick_evenly
from qraq.episodes.rules import Rewards
from qraq.errors import require
from qraq.networks.base import MASKED, Network, Scores, log_softmax, softmax


def queries_needed(scores: Scores) -> Tensor:
    """``[B, K]``, counting the query itself. A variable that cannot be asked needs a vast number."""
    return 1 - scores.query


def at_next_turn(values: Tensor, decisions: Decisions, size: int, turns: int) -> Tensor:
    """For each decision, the value at its episode's next one."""
    place = decisions.turn * size + decisions.episode
    return values.new_zeros((turns + 1) * size).scatter_(0, place, values)[place + size]


class ValueLearner(Agent):
    saw_labels = False

    def __init__(
        self,
        network: Network,
        rewards: Rewards = Rewards(),
        exploration: float = 0.2,
        value_weight: float = 0.2,
        focus: float = 0.0,
    ) -> None:
        super().__init__(network, rewards)
        require(0 <= exploration <= 1, "model.learner.exploration", "must be from 0 to 1.")
        self.exploration, self.value_weight, self.focus = exploration, value_weight, focus

    def weigh(self, scores: Scores) -> tuple[Tensor, Tensor, Tensor]:
        """Whether to ask, the best variable, and how many queries are needed from here."""
        fewest, variable = queries_needed(scores).min(1)
        fewest = fewest.clamp(min=1)
        risk = (self.rewards.right - self.rewards.wrong) * (1 - softmax(scores.answer).amax(1))
        asks = (fewest < -MASKED / 2) & (risk >= -self.query_reward * fewest)
        return asks, variable, fewest * asks

    def act(self, observation: Observation, exploration: float = 0.0) -> Tensor:
        scores = self(observation)
        asks, variable, _ = self.weigh(scores)
        if exploration:
            explores = torch.rand_like(scores.stop) < exploration
            variable = torch.where(explores, pick_evenly(observation.variables > 0), variable)
        return torch.where(asks, variable, scores.query.shape[1] + scores.answer.argmax(1))

    def explore(self, observation: Observation) -> Tensor:
        return self.act(observation, self.exploration)

    def loss(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        played = self.play(batch, self.explore)
        episode, _, revealed, action, live = played.decisions
        size, variables = batch.variables.shape
        scores = self(batch.observe(episode, revealed))
        answer_loss = verdict_loss(scores.answer, played.room[episode], played.correct[episode])

        with torch.no_grad():
            target = 1 + at_next_turn(self.weigh(scores)[2], played.decisions, size, variables + 1)
            doubt = 1 - softmax(scores.answer).amax(1)
        # Whether to stop is decided where little doubt is left, so those states count for more. The weight
        # does not depend on the verdict, so the chances that are learned stay true.
        answer_loss = answer_loss * (2 * doubt + 0.02) ** -self.focus
        predicted = chosen(queries_needed(scores), action.clamp(max=variables - 1))
        value_loss = smooth_l1_loss(predicted, target, reduction="none") * (action < variables)

        decisions = live.sum()
        returns = self.rewards.for_answer(played.correct) + self.query_reward * played.queries
        return ((answer_loss + self.value_weight * value_loss) * live).sum() / decisions, {
            "decisions": decisions,
            "entropy": (entropy(log_softmax(scores.answer.detach())) * live).sum() / decisions,
            "return": returns.mean(),
        }
