"""Learning from reward with GPOMDP, as the paper does.

Departures, all off by default here and set in conf/departures/rl.yaml: entropy bonuses in place
of uniform exploration, and hindsight.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from qraq.agents.base import Agent, as_action, chosen, entropy, query_scores, verdict_loss
from qraq.episodes.batch import Batch
from qraq.episodes.loop import Played
from qraq.episodes.rules import Rewards
from qraq.errors import require
from qraq.networks.base import MASKED, Network, Scores, log_softmax


def returns_to_go(played: Played, rewards: Rewards, query_reward: Tensor) -> Tensor:
    """Sum each decision's reward with all later ones: an action earns only what follows it."""
    episode = played.decisions.episode
    returns: Tensor = rewards.total(
        played.correct[episode], played.cost[episode] - played.spent, query_reward
    )
    return returns


def exploring(scores: Tensor, exploration: float) -> Tensor:
    """Log-probabilities of the softmax policy, mixed with a uniform choice among the allowed actions."""
    log_policy = log_softmax(scores)
    if not exploration:
        return log_policy
    allowed = scores > MASKED / 2
    mixed = (1 - exploration) * log_policy.exp() + exploration / allowed.sum(1, keepdim=True)
    return mixed.log().masked_fill(~allowed, MASKED)


def sample(log_weights: Tensor) -> Tensor:
    """Draw from each row's softmax: the first of independent exponential clocks to ring."""
    clocks = torch.rand_like(log_weights).clamp_(min=1e-10).log_().neg_()
    return (log_weights - clocks.log_()).argmax(1)


class Assessed(NamedTuple):
    log_action: Tensor  # the log-probability of what was done
    bonus: Tensor  # the departures' terms, to be raised along with the return
    spread: Tensor  # the entropy of the choice of query


class PolicyGradient(Agent):
    """Each entropy bonus is a pair of weights, for the start and the end of training."""

    saw_labels = False
    baseline: Tensor

    def __init__(
        self,
        network: Network,
        rewards: Rewards = Rewards(),
        exploration: float = 0.1,
        baseline_rate: float = 0.05,
        query_entropy: Sequence[float] = (0.0, 0.0),
        answer_entropy: Sequence[float] = (0.0, 0.0),
        hindsight: float = 0.0,
    ) -> None:
        super().__init__(network, rewards)
        require(0 <= exploration <= 1, "departures.exploration", "must be from 0 to 1.")
        for name, pair in {"query_entropy": query_entropy, "answer_entropy": answer_entropy}.items():
            require(
                isinstance(pair, Sequence) and len(pair) == 2, f"departures.{name}", "must be [start, end]."
            )
        self.exploration, self.baseline_rate, self.hindsight = exploration, baseline_rate, hindsight
        self.query_entropy, self.answer_entropy = query_entropy, answer_entropy
        self.register_buffer("baseline", torch.zeros(()))

    @torch.no_grad()
    def explore(self, scores: Scores) -> Tensor:
        heads = (query_scores(scores), scores.answer)
        query, room = (
            sample(exploring(head, self.exploration) if self.exploration else head) for head in heads
        )
        return as_action(query, room, scores)

    def loss(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        return self.loss_of(*self.play_scored(batch, lambda scores, *_: self.explore(scores)))

    def assess(self, scores: Scores, action: Tensor, room: Tensor, correct: Tensor) -> Assessed:
        """Each argument has a row for each decision; ``room`` and ``correct`` say how its episode ended."""
        variables = scores.query.shape[1]
        log_query = exploring(query_scores(scores), self.exploration)
        log_answer = exploring(scores.answer, self.exploration)
        answers, spread = action >= variables, entropy(log_query)
        log_action = chosen(log_query, action.clamp(max=variables)) + answers * chosen(log_answer, room)
        bonus = self._scheduled(self.query_entropy) * spread
        bonus = bonus + self._scheduled(self.answer_entropy) * answers * entropy(log_answer)
        if self.hindsight:
            # The final answer was right, or wrong, all along: every state of its episode can learn from that.
            bonus = bonus - self.hindsight * verdict_loss(scores.answer, room, correct)
        return Assessed(log_action, bonus, spread.detach())

    def loss_of(self, played: Played, scores: Scores) -> tuple[Tensor, dict[str, Tensor]]:
        """``scores`` has a row for each decision."""
        episode, _, _, action, live = played.decisions
        log_action, bonus, spread = self.assess(scores, action, played.room[episode], played.correct[episode])
        returns = returns_to_go(played, self.rewards, self.query_reward)
        gain = (returns - self.baseline) * log_action + bonus
        size, decisions = len(played.room), live.sum()
        return -(gain * live).sum() / size, {
            "decisions": decisions,
            "entropy": (spread * live).sum() / decisions,
            "return": returns[:size].mean(),
            "return_to_go": (returns * live).sum() / decisions,
        }

    def on_train_batch_end(self, outputs: Any, batch: Batch, index: int) -> None:
        super().on_train_batch_end(outputs, batch, index)
        self.baseline.lerp_(outputs["figures"]["return_to_go"], self.baseline_rate)

    def _scheduled(self, ends: Sequence[float]) -> Tensor:
        return ends[0] + (ends[1] - ends[0]) * self.progress
