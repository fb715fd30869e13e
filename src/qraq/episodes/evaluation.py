"""Playing a set of solved problems, and recording each trajectory."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch

from qraq.episodes.batch import Batch
from qraq.episodes.encoding import encode, in_batches
from qraq.episodes.loop import Played, judge, play
from qraq.episodes.metrics import Outcome, summarise
from qraq.episodes.reference import REFERENCE_AGENTS
from qraq.oracle.solution import Solution
from qraq.story.vocabulary import Vocabulary

Player = Callable[[Batch], Played]
Trajectory = dict[str, Any]  # a line of trajectories.jsonl


def reference_player(name: str, seed: int = 0) -> Player:
    generator = torch.Generator().manual_seed(seed)
    return lambda batch: play(batch, partial(REFERENCE_AGENTS[name], batch, generator))


def evaluate(
    player: Player, solutions: Sequence[Solution], known: Vocabulary | None = None
) -> tuple[dict[str, Any], list[Trajectory]]:
    """The metrics, and each trajectory in its problem's own words."""
    outcomes: list[Outcome] = []
    trajectories: list[Trajectory] = []
    for group in in_batches(solutions):
        batch = Batch.of(encode(group, known))
        played = player(batch)
        outcome, good = judge(batch.to(played.room.device), played)
        outcomes.append(outcome)
        lines: list[Trajectory] = [
            {"id": solution.problem.id, "queries": [], "good": [], "answer": solution.problem.rooms[room]}
            for solution, room in zip(group, played.room.tolist(), strict=True)
        ]
        decisions = played.decisions
        for episode, action, is_good in zip(
            decisions.episode.tolist(), decisions.action.tolist(), good.tolist(), strict=True
        ):
            if action < batch.variables.shape[1]:
                lines[episode]["queries"].append(group[episode].problem.variables[action])
                lines[episode]["good"].append(is_good)
        trajectories += lines
    return summarise(outcomes), trajectories


def reference_metrics(solutions: Sequence[Solution]) -> dict[str, dict[str, Any]]:
    batches = [Batch.of(encode(group)) for group in in_batches(solutions)]
    players = {name: reference_player(name) for name in REFERENCE_AGENTS}
    return {
        name: summarise(judge(batch, player(batch))[0] for batch in batches)
        for name, player in players.items()
    }


def as_json_lines(trajectories: Sequence[Trajectory]) -> str:
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in trajectories)
