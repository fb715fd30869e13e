"""Learning from the oracle's labels: the paper's upper bound."""

from functools import partial

import torch
from torch import Tensor

from qraq.agents.base import Agent, chosen, entropy, query_scores
from qraq.episodes.batch import Batch
from qraq.episodes.loop import play
from qraq.episodes.reference import oracle
from qraq.episodes.rules import Rewards
from qraq.networks.base import MASKED, Network, Scores, log_softmax


def good_moves(relevant: Tensor) -> Tensor:
    """Shapes: ``[B, K]`` to ``[B, K + 1]``, whose last column is "answer now"."""
    return torch.cat([relevant, ~relevant.any(1, keepdim=True)], 1)


def supervised_loss(scores: Scores, relevant: Tensor, answer: Tensor, any_will_do: bool = False) -> Tensor:
    """Cross-entropy against the relevant variables; once settled, against "answer now" and the answer.

    With ``any_will_do``, only the relevant variables' total probability counts.
    Shapes: ``relevant`` is ``[B, K]``; ``answer`` and the result are ``[B]``.
    """
    good, log_query = good_moves(relevant), log_softmax(query_scores(scores))
    if any_will_do:
        query_loss = -log_query.masked_fill(~good, MASKED).logsumexp(1)
    else:
        query_loss = -(log_query * good).sum(1) / good.sum(1)
    return query_loss - good[:, -1] * chosen(log_softmax(scores.answer), answer)


def favourite_good_move(batch: Batch, scores: Scores, episode: Tensor, revealed: Tensor) -> Tensor:
    good = good_moves(batch.unpack(batch.relevant(episode, revealed)))
    return query_scores(scores).detach().masked_fill(~good, MASKED).argmax(1)


class Supervised(Agent):
    """Trains on every state of an episode that asks relevant variables until the answer is settled.

    They come in random order or, with ``own_order``, in the network's, which may then be an easy one.
    """

    saw_labels = True
    objective = "val/trajectory_completeness"

    def __init__(self, network: Network, rewards: Rewards = Rewards(), own_order: bool = False) -> None:
        super().__init__(network, rewards)
        self.own_order = own_order

    def loss(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        if self.own_order:
            played, scores = self.play_scored(batch, partial(favourite_good_move, batch))
        else:
            played = play(batch, partial(oracle, batch, None), self.plan.fixed_shapes)
            scores = self(batch.observe(played.decisions.episode, played.decisions.revealed))
        episode, _, revealed, _, live = played.decisions
        relevant = batch.unpack(batch.relevant(episode, revealed))
        losses = supervised_loss(scores, relevant, batch.answer[episode].long(), self.own_order)
        decisions = live.sum()
        spread = entropy(log_softmax(query_scores(scores).detach()))
        return (losses * live).sum() / decisions, {
            "decisions": decisions,
            "entropy": (spread * live).sum() / decisions,
        }
