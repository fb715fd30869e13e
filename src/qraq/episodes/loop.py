"""The query-and-answer loop, over a whole batch at once.

An action below K asks about that variable, and ``K + r`` answers with room ``r``. A policy asks only about
hidden variables, so an episode takes at most K + 1 turns.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from qraq.episodes.batch import Batch
from qraq.episodes.metrics import Outcome
from qraq.episodes.rules import ask, is_settled

Policy = Callable[[Tensor, Tensor], Tensor]  # from episode numbers and revealed masks to actions


class Decisions(NamedTuple):
    """One entry for each state in which the policy chose, turn after turn."""

    episode: Tensor
    turn: Tensor
    revealed: Tensor
    action: Tensor
    live: Tensor  # false for the filler that fixed shapes need after an episode has ended


class Played(NamedTuple):
    decisions: Decisions
    queries: Tensor  # [B] how many each episode made
    room: Tensor  # [B] its answer
    correct: Tensor  # [B]
    cost: Tensor  # [B] what its queries cost in all
    spent: Tensor  # for each decision, what its episode's queries had cost before it


def play(batch: Batch, policy: Policy, fixed_shapes: bool = False) -> Played:
    """Play every problem to its end.

    Finished episodes leave the batch. With ``fixed_shapes`` they stay as filler instead, so that nothing
    waits for the device and the loop can be captured as one graph.
    """
    size, variables = batch.variables.shape
    episode = torch.arange(size, device=batch.words.device)
    revealed = torch.zeros_like(episode, dtype=torch.int32)
    live = torch.ones_like(episode, dtype=torch.bool)
    turns = []
    for turn in range(variables + 1):
        action = policy(episode, revealed)
        turns.append(Decisions(episode, torch.full_like(episode, turn), revealed, action, live))
        live = live & (action < variables)
        revealed, _ = ask(revealed, 0, _bit(action, live))
        if not fixed_shapes:
            going = live.nonzero()[:, 0]
            if not len(going):
                break
            episode, revealed, live = (field.index_select(0, going) for field in (episode, revealed, live))
    decisions = Decisions(*[torch.cat([turn[field] for turn in turns]) for field in range(len(turns[0]))])
    answers = decisions.live & (decisions.action >= variables)
    queries = _per_episode(size, decisions, decisions.turn * answers)
    room = _per_episode(size, decisions, (decisions.action - variables) * answers)
    spent = (batch.costs.index_select(0, decisions.episode) * batch.unpack(decisions.revealed)).sum(1)
    cost = _per_episode(size, decisions, spent * answers).to(spent.dtype)
    return Played(decisions, queries, room, room == batch.answer, cost, spent)


def judge(batch: Batch, played: Played) -> tuple[Outcome, Tensor]:
    """The oracle's verdict on each episode, and on whether each decision was a good query."""
    decisions, (size, variables) = played.decisions, batch.variables.shape
    relevant = batch.relevant(decisions.episode, decisions.revealed)
    asks = decisions.live & (decisions.action < variables)
    _, good = ask(decisions.revealed, relevant, _bit(decisions.action, asks))
    settled = _per_episode(size, decisions, decisions.live & ~asks & is_settled(relevant)) > 0
    good_queries = _per_episode(size, decisions, good)
    columns = (played.correct, settled, played.queries, good_queries, batch.depth, played.cost.long())
    return Outcome._make(column.cpu().numpy() for column in columns), good


def _bit(action: Tensor, asks: Tensor) -> Tensor:
    return asks.int() << (action * asks).int()


def _per_episode(size: int, decisions: Decisions, values: Tensor) -> Tensor:
    return decisions.episode.new_zeros(size).scatter_add_(0, decisions.episode, values.long())


def pick_evenly(allowed: Tensor, generator: torch.Generator | None = None) -> Tensor:
    """For each row, one of the true columns at random."""
    return ((torch.rand(allowed.shape, device=allowed.device, generator=generator) + 1) * allowed).argmax(1)
