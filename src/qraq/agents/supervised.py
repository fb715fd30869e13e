"""Learning from the oracle's labels: the paper's upper bound."""

import math

import torch
from torch import Tensor

from qraq.agents.base import Agent, chosen, entropy, greedy, query_scores
from qraq.episodes.batch import Batch, Observation
from qraq.episodes.loop import pick_evenly, play
from qraq.episodes.rules import Rewards
from qraq.errors import require
from qraq.networks.base import MASKED, Network, Scores, log_softmax


def good_moves(wanted: Tensor) -> Tensor:
    """Shapes: ``[B, K]`` queries to ``[B, K + 1]``, whose last column is "answer now"."""
    return torch.cat([wanted, ~wanted.any(1, keepdim=True)], 1)


def query_loss(scores: Scores, good: Tensor, any_will_do: bool) -> Tensor:
    """Cross-entropy against the ``good`` moves. With ``any_will_do``, only their total probability counts."""
    log_query = log_softmax(query_scores(scores))
    if any_will_do:
        return -log_query.masked_fill(~good, MASKED).logsumexp(1)
    return -(log_query * good).sum(1) / good.sum(1)


class Supervised(Agent):
    """Trains on every state of an episode that asks relevant variables until the answer is settled.

    They come in random order or, with ``own_order``, in the network's, which may then be an easy one. With
    ``best_queries`` they are those of the best plan. The answer is learned once it is settled.

    In play, it answers once that is ``caution`` times as likely to be right as its favourite query.
    """

    saw_labels = True
    objective = "val/trajectory_completeness"

    def __init__(
        self,
        network: Network,
        rewards: Rewards = Rewards(),
        own_order: bool = False,
        best_queries: bool = False,
        caution: float = 1.0,
    ) -> None:
        super().__init__(network, rewards)
        require(caution > 0, "model.learner.caution", "must be more than 0.")
        self.own_order, self.needs_plans, self.caution = own_order, best_queries, caution

    def act(self, observation: Observation) -> Tensor:
        scores = self(observation)
        return greedy(scores._replace(stop=scores.stop - math.log(self.caution)))

    def wanted(self, batch: Batch, episode: Tensor, revealed: Tensor) -> Tensor:
        """``[B, K + 1]``: the moves to teach."""
        relevant = batch.relevant(episode, revealed)
        if not self.needs_plans:
            return good_moves(batch.unpack(relevant))
        # A story too large to plan has no best query, and a best query need not be relevant.
        best = batch.best_queries(episode, revealed)
        either = torch.where(best > 0, best, relevant)
        return good_moves(batch.unpack(torch.where(best & relevant > 0, best & relevant, either)))

    def loss(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        def favourite(scores: Scores, episode: Tensor, revealed: Tensor) -> Tensor:
            unwanted = ~self.wanted(batch, episode, revealed)
            return query_scores(scores).detach().masked_fill(unwanted, MASKED).argmax(1)

        if self.own_order:
            played, scores = self.play_scored(batch, favourite)
        else:
            played = play(
                batch, lambda *state: pick_evenly(self.wanted(batch, *state)), self.plan.fixed_shapes
            )
            scores = self(batch.observe(played.decisions.episode, played.decisions.revealed))
        episode, _, revealed, _, live = played.decisions
        good = self.wanted(batch, episode, revealed)
        losses = query_loss(scores, good, self.own_order or self.needs_plans)
        if self.needs_plans:  # where it misses the best query, a relevant one is the next best thing
            relevant = good_moves(batch.unpack(batch.relevant(episode, revealed)))
            losses = losses + query_loss(scores, good | relevant, any_will_do=True)
        losses = losses - good[:, -1] * chosen(log_softmax(scores.answer), batch.answer[episode].long())
        decisions = live.sum()
        spread = entropy(log_softmax(query_scores(scores).detach()))
        return (losses * live).sum() / decisions, {
            "decisions": decisions,
            "entropy": (spread * live).sum() / decisions,
        }
