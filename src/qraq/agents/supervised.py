"""Learning from the oracle's labels: the paper's upper bound."""

from functools import partial

import torch
from torch import Tensor

from qraq.agents.base import Agent, chosen, entropy, query_scores
from qraq.episodes.batch import Batch
from qraq.episodes.loop import play
from qraq.episodes.reference import oracle
from qraq.networks.base import Scores, log_softmax


def supervised_loss(scores: Scores, relevant: Tensor, answer: Tensor) -> Tensor:
    """Cross-entropy against the relevant variables; once settled, against "answer now" and the answer.

    Shapes: ``relevant`` is ``[B, K]``; ``answer`` and the result are ``[B]``.
    """
    settled = ~relevant.any(1)
    targets = torch.cat([relevant, settled[:, None]], 1)
    query_loss = -(log_softmax(query_scores(scores)) * targets).sum(1) / targets.sum(1)
    return query_loss - settled * chosen(log_softmax(scores.answer), answer)


class Supervised(Agent):
    """Trains on every state of an episode that the oracle plays."""

    def loss(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        episode, _, revealed, _, live = play(
            batch, partial(oracle, batch, None), self.plan.fixed_shapes
        ).decisions
        scores = self(batch.observe(episode, revealed))
        relevant = batch.unpack(batch.relevant(episode, revealed))
        losses = supervised_loss(scores, relevant, batch.answer[episode].long())
        decisions = live.sum()
        spread = entropy(log_softmax(query_scores(scores).detach()))
        return (losses * live).sum() / decisions, {
            "decisions": decisions,
            "entropy": (spread * live).sum() / decisions,
        }
