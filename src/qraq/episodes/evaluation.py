"""Playing solved problems with a network or a reference agent, and scoring the episodes."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import torch

from qraq.episodes.batch import Batch
from qraq.episodes.encoding import encode, in_batches
from qraq.episodes.loop import Played, play
from qraq.episodes.metrics import Scorer, score_episodes
from qraq.episodes.reference import ASKERS, BATCH_AGENTS, REFERENCE_AGENTS
from qraq.episodes.rules import Rewards
from qraq.episodes.single import Game, SingleEpisode, Trajectory
from qraq.oracle.solution import Solution
from qraq.story.vocabulary import Vocabulary

_REWARDS = Rewards()  # no metric depends on them


class Asker(NamedTuple):
    """A player that names its queries one at a time, and then answers rightly."""

    next_query: Callable[[SingleEpisode], str | None]

    def play(self, solution: Solution) -> SingleEpisode:
        episode = SingleEpisode(Game.of(solution), _REWARDS)
        while query := self.next_query(episode):
            episode.query(query)
        episode.answer(episode.game.answer)
        return episode


Player = Callable[[Batch], Played] | Asker


def reference_player(name: str, seed: int = 0) -> Player:
    if name in ASKERS:
        return Asker(ASKERS[name])
    generator = torch.Generator().manual_seed(seed)
    return lambda batch: play(batch, partial(BATCH_AGENTS[name], batch, generator))


def _play(player: Player, group: list[Solution], batch: Batch) -> list[SingleEpisode]:
    """A batch's moves are made again one episode at a time, so that one judge serves every kind of player."""
    if isinstance(player, Asker):
        return list(map(player.play, group))
    decisions, variables = player(batch).decisions, batch.variables.shape[1]
    episodes = [SingleEpisode(Game.of(solution), _REWARDS) for solution in group]
    for number, action in zip(decisions.episode.tolist(), decisions.action.tolist(), strict=True):
        if action < variables:
            episodes[number].query(group[number].problem.variables[action])
        else:
            episodes[number].answer(group[number].answers[action - variables])
    return episodes


def episodes_of(
    player: Player, group: list[Solution], known: Vocabulary | None = None
) -> list[SingleEpisode]:
    """The finished episodes of one group from ``in_batches``."""
    return _play(player, group, Batch.of(encode(group, known)))


def evaluate(
    player: Player, solutions: Iterable[Solution], known: Vocabulary | None = None
) -> tuple[dict[str, Any], list[Trajectory]]:
    """The metrics, and each trajectory in its problem's own words."""
    return score_episodes(
        episode for group in in_batches(solutions) for episode in episodes_of(player, group, known)
    )


class References:
    """Every reference agent's score, over the groups added so far."""

    def __init__(self) -> None:
        self._agents = {name: (reference_player(name), Scorer()) for name in REFERENCE_AGENTS}

    def add(self, group: list[Solution]) -> None:
        batch = Batch.of(encode(group))
        for player, scorer in self._agents.values():
            for episode in _play(player, group, batch):
                scorer.add(episode)

    def metrics(self) -> dict[str, dict[str, Any]]:
        return {name: scorer.metrics() for name, (_, scorer) in self._agents.items()}


def reference_metrics(solutions: Iterable[Solution]) -> dict[str, dict[str, Any]]:
    references = References()
    for group in in_batches(solutions):
        references.add(group)
    return references.metrics()


def as_json_lines(trajectories: Iterable[Trajectory]) -> str:
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in trajectories)
