"""Learning from reward with proximal policy optimisation (Schulman and others, 2017).

Each batch of episodes is learned from several times, with the clipped objective and generalised advantage
estimates. The critic is a small network on how sure the policy is and what is left to ask, so any network
can be the actor. The entropy bonuses and hindsight are those of ``PolicyGradient``.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from qraq.agents.base import Agent, entropy, query_scores
from qraq.agents.policy_gradient import PolicyGradient, returns_to_go
from qraq.agents.value import at_next_turn
from qraq.episodes.batch import Batch
from qraq.episodes.loop import Decisions
from qraq.episodes.rules import Rewards
from qraq.errors import require
from qraq.networks.base import MASKED, Network, Scores, log_softmax

_SIGNS = 6


def signs(scores: Scores, costs: Tensor) -> Tensor:
    """``[B, _SIGNS]``: what the critic sees."""
    log_query, log_answer = log_softmax(query_scores(scores)), log_softmax(scores.answer)
    hidden = scores.query > MASKED / 2
    sureness = [log_answer.amax(1).exp(), entropy(log_answer), log_query[:, -1].exp(), entropy(log_query)]
    return torch.stack([*sureness, hidden.sum(1).log1p(), (costs * hidden).sum(1).log1p()], 1)


def advantages(surprises: Tensor, decisions: Decisions, size: int, turns: int, trace: float) -> Tensor:
    """Sum each decision's surprise with the later ones of its episode, each ``trace`` times the last."""
    summed = surprises
    for _ in range(turns - 1):
        summed = surprises + trace * at_next_turn(summed, decisions, size, turns)
    return summed


def clipped_gain(ratio: Tensor, advantage: Tensor, clip: float) -> Tensor:
    """Nothing more is gained once an action's probability has moved by ``clip`` in the right direction."""
    return torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage)


class PPO(PolicyGradient):
    def __init__(
        self,
        network: Network,
        rewards: Rewards = Rewards(),
        epochs: int = 2,
        minibatches: int = 4,
        clip: float = 0.2,
        trace: float = 0.95,
        query_entropy: Sequence[float] = (0.0, 0.0),
        answer_entropy: Sequence[float] = (0.0, 0.0),
        hindsight: float = 0.0,
    ) -> None:
        super().__init__(network, rewards, 0.0, 0.0, query_entropy, answer_entropy, hindsight)
        for name, value in {"epochs": epochs, "minibatches": minibatches, "clip": clip}.items():
            require(value > 0, f"model.learner.{name}", "must be more than 0.")
        require(0 <= trace <= 1, "model.learner.trace", "must be from 0 to 1.")
        self.epochs, self.minibatches, self.clip, self.trace = epochs, minibatches, clip, trace
        self.critic = nn.Sequential(nn.Linear(_SIGNS, 32), nn.ReLU(), nn.Linear(32, 1), nn.Flatten(0))
        self.automatic_optimization = False

    def training_step(self, batch: Batch, index: int) -> dict[str, Any]:
        with torch.no_grad():
            played, scores = self.play_scored(batch, lambda scores, *_: self.explore(scores))
            episode, _, revealed, action, live = decisions = played.decisions
            (size, variables), room, correct = (
                batch.variables.shape,
                played.room[episode],
                played.correct[episode],
            )
            before = self.assess(scores, action, room, correct)
            seen, returns = (
                signs(scores, batch.costs[episode]),
                returns_to_go(played, self.rewards, self.query_reward),
            )
            # A step's reward plus the next value, less this one, is the difference of their errors.
            errors = (returns - self.critic(seen)) * live
            surprises = errors - at_next_turn(errors, decisions, size, variables + 1)
            advantage = advantages(surprises, decisions, size, variables + 1, self.trace)

        optimizer: Any = self.optimizers()
        losses, rows = [], live.nonzero()[:, 0]
        for _ in range(self.epochs):
            # Repeats fill a tiny batch up, so that every rank takes the same number of steps.
            order = torch.randperm(max(len(rows), self.minibatches), device=rows.device) % len(rows)
            for part in rows[order].tensor_split(self.minibatches):
                scores = self(batch.observe(episode[part], revealed[part]))
                now = self.assess(scores, action[part], room[part], correct[part])
                ratio = (now.log_action - before.log_action[part]).exp()
                critic_loss = (self.critic(seen[part]) - returns[part]).square() / 2
                loss = (critic_loss - clipped_gain(ratio, advantage[part], self.clip) - now.bonus).mean()
                optimizer.zero_grad()
                self.manual_backward(loss)
                optimizer.step()
                losses.append(loss.detach())
        figures = {
            "decisions": live.sum(),
            "entropy": before.spread[rows].mean(),
            "return": returns[:size].mean(),
        }
        return {"loss": torch.stack(losses).mean(), "figures": figures}

    def on_train_batch_end(self, outputs: Any, batch: Batch, index: int) -> None:
        Agent.on_train_batch_end(self, outputs, batch, index)  # the critic takes the baseline's place
