"""The reference agents that frame a result. All of them may use the oracle, at least to answer."""

from collections.abc import Callable

import torch
from torch import Generator, Tensor

from qraq.episodes.batch import Batch
from qraq.episodes.follow import follow
from qraq.episodes.loop import pick_evenly
from qraq.episodes.single import SingleEpisode


def _ask_or_answer(batch: Batch, episode: Tensor, wanted: Tensor, query: Tensor) -> Tensor:
    return torch.where(wanted.any(1), query, wanted.shape[1] + batch.answer[episode])


def _hidden(batch: Batch, episode: Tensor, revealed: Tensor) -> Tensor:
    return (batch.costs[episode] > 0) & ~batch.unpack(revealed)


def oracle(batch: Batch, generator: Generator | None, episode: Tensor, revealed: Tensor) -> Tensor:
    """Ask relevant variables, in random order, until the answer is settled."""
    relevant = batch.unpack(batch.relevant(episode, revealed))
    return _ask_or_answer(batch, episode, relevant, pick_evenly(relevant, generator))


def ask_everything(batch: Batch, generator: Generator | None, episode: Tensor, revealed: Tensor) -> Tensor:
    """Ask every open variable in order of appearance, then answer."""
    hidden = _hidden(batch, episode, revealed)
    return _ask_or_answer(batch, episode, hidden, hidden.int().argmax(1))


def never_ask(batch: Batch, generator: Generator | None, episode: Tensor, revealed: Tensor) -> Tensor:
    """Pick among the possible answers."""
    return batch.variables.shape[1] + pick_evenly(batch.possible[episode], generator)


def random(batch: Batch, generator: Generator | None, episode: Tensor, revealed: Tensor) -> Tensor:
    """Pick among the open hidden variables and the rooms that the story mentions."""
    return pick_evenly(torch.cat([_hidden(batch, episode, revealed), batch.rooms[episode] > 0], 1), generator)


def optimal(episode: SingleEpisode) -> str | None:
    """A best query until the answer is settled. Past the planner's budget, a relevant one."""
    solution = episode.game.solution
    plan = solution.plan(episode.revealed)
    return next(iter(plan.best if plan else solution.relevant(episode.revealed)), None)


BATCH_AGENTS: dict[str, Callable[[Batch, Generator | None, Tensor, Tensor], Tensor]] = {
    agent.__name__: agent for agent in (oracle, ask_everything, never_ask, random)
}
# These name their next query in the story's own words, or None to answer.
ASKERS: dict[str, Callable[[SingleEpisode], str | None]] = {
    "optimal": optimal,
    "follow": lambda episode: follow(episode.game.problem, episode.replies),
}
REFERENCE_AGENTS = (*ASKERS, *BATCH_AGENTS)
