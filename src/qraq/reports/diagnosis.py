"""Where an agent loses efficiency, and its worst dialogues."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from qraq.episodes.single import SingleEpisode
from qraq.errors import printable
from qraq.interactive.commentary import about_ending, best_move, story_with_costs
from qraq.oracle.verdicts import ENDINGS, VERDICTS
from qraq.reports.formats import YARDSTICKS, Row, as_terminal, percent
from qraq.story.wordings import Kind

_EVENTS = {
    Kind.MOVE: "move",
    Kind.GO: "move, origin unsaid",
    Kind.PICK_UP: "pick up",
    Kind.DROP: "drop",
    Kind.SWAP: "swap",
    Kind.GIVE: "gift",
    Kind.ALIAS: "alias",
}
_FINEST_BANDS = 8  # least costs are banded by ones up to here, and then by doubling


@dataclass
class Tally:
    """Sums over some episodes or turns. ``lost`` is efficiency, of which an episode has 1 to lose."""

    count: int = 0
    lost: float = 0.0
    right: int = 0
    cost: float = 0.0  # of episodes; for turns, their regret

    def add(self, lost: float, right: bool, cost: float) -> None:
        self.count, self.lost, self.right, self.cost = (
            self.count + 1,
            self.lost + lost,
            self.right + right,
            self.cost + cost,
        )


def _band(least_cost: float) -> tuple[int, int]:
    top = math.ceil(least_cost)
    if top <= _FINEST_BANDS:
        return top - 1, top
    top = 1 << (top - 1).bit_length()
    return top // 2, top


class Diagnosis:
    """A ``loss`` is a part of the gap between the run's efficiency and 100%."""

    def __init__(self, episodes: Iterable[SingleEpisode], worst: int) -> None:
        self.whole, self.unplanned = Tally(), 0
        self._tallies: dict[str, dict[Any, Tally]] = defaultdict(lambda: defaultdict(Tally))
        # Among equal losses, the shortest story is the easiest to learn from.
        kept: list[tuple[float, float, int, int, SingleEpisode]] = []
        for number, episode in enumerate(episodes):
            if (efficiency := episode.efficiency) is None:
                self.unplanned += 1
                continue
            regret = sum(filter(None, episode.regrets))
            self._add(episode, 1 - efficiency, regret)
            if efficiency < 1:
                entry = (-efficiency, regret, -len(episode.game.problem.sentences), -number, episode)
                (heapq.heappush if len(kept) < worst else heapq.heappushpop)(kept, entry)
        self.worst = [entry[-1] for entry in sorted(kept, reverse=True)]

    def _add(self, episode: SingleEpisode, lost: float, all_regret: float) -> None:
        sentences, tallies, plan = episode.game.problem.sentences, self._tallies, episode.game.solution.plan()
        kinds = (tallies["story"][kind] for kind in {sentence.kind for sentence in sentences})
        band = tallies["band"][_band(plan.least_cost if plan else 0)]
        for tally in (self.whole, tallies["ending"][episode.ending], band, *kinds):
            tally.add(lost, episode.outcome.correct, episode.cost)
        for turn, verdict, regret in zip(episode.turns, episode.verdicts, episode.regrets, strict=True):
            # An episode that ends right loses only by its regrets, which share the loss.
            share = lost * regret / all_regret if regret and episode.ending == "right" else 0.0
            about = {sentence.kind for sentence in sentences if turn.query in sentence.mentions}
            for tally in (tallies["verdict"][verdict], *(tallies["query"][kind] for kind in about)):
                tally.add(share, verdict == "best", regret or 0.0)

    def _of_episodes(self, tally: Tally) -> Row:
        return {
            "episodes": tally.count,
            "answer_accuracy": tally.right / tally.count,
            "efficiency": 1 - tally.lost / tally.count,
            "mean_cost": tally.cost / tally.count,
            "loss": tally.lost / self.whole.count,
        }

    def _of_turns(self, tally: Tally) -> Row:
        return {
            "turns": tally.count,
            "mean_regret": tally.cost / tally.count,
            "loss": tally.lost / self.whole.count,
        }

    def tables(self) -> dict[str, list[Row]]:
        endings, verdicts, bands, stories, queries = (
            self._tallies[name] for name in ("ending", "verdict", "band", "story", "query")
        )
        return {
            "By ending": [
                {"ending": name} | self._of_episodes(endings[name]) for name in ENDINGS if name in endings
            ],
            "By verdict. The loss is that of the episodes that ended right": [
                {"verdict": name} | self._of_turns(verdicts[name]) for name in VERDICTS if name in verdicts
            ],
            "By least cost": [
                {"least_cost": f"over {low}, up to {top}" if top else "0"}
                | self._of_episodes(bands[low, top])
                for low, top in sorted(bands)
            ],
            "By kind of event in the story. A story counts under each kind that it has": [
                {"event": name} | self._of_episodes(stories[kind])
                for kind, name in _EVENTS.items()
                if kind in stories
            ],
            "By kind of event that the asked variable is in": [
                {"event": name, "best": queries[kind].right} | self._of_turns(queries[kind])
                for kind, name in _EVENTS.items()
                if kind in queries
            ],
        }

    def text(self, reference: dict[str, Row]) -> str:
        """``reference`` is that of ``metrics.json``."""
        parts = []
        if count := self.whole.count:
            gap = self.whole.lost / count
            parts.append(
                f"Efficiency is {percent(1 - gap)}% over {count:,} episodes: a loss of {percent(gap)}%.\n"
            )
        names = ("trajectory_completeness", "efficiency", "mean_cost")
        if known := [agent for agent in YARDSTICKS if agent in reference]:
            rows = [{"reference": agent} | {n: reference[agent][n] for n in names} for agent in known]
            parts.append(as_terminal(rows))
        if self.unplanned:
            parts.append(f"Left out, as past the planner's budget: {self.unplanned:,} episodes.\n")
        parts += [f"{heading}:\n{as_terminal(rows)}" for heading, rows in self.tables().items() if rows]
        parts += [f"Worst dialogue {place}: {dialogue(each)}" for place, each in enumerate(self.worst, 1)]
        return "\n".join(parts)


def dialogue(episode: SingleEpisode) -> str:
    solution, rows = episode.game.solution, []
    for turn, verdict, regret in zip(episode.turns, episode.verdicts, episode.regrets, strict=True):
        move = "(no move)" if turn.query is None else f"ask {turn.query}"
        better = "" if verdict == "best" else best_move(solution, turn.revealed)
        rows.append([move, episode.replies.get(turn.query or "", ""), verdict, regret, better])
    move = "(no answer)" if episode.answered is None else f"answer {episode.answered}"
    rows.append(
        [
            move,
            "",
            episode.ending,
            "",
            "" if episode.ending == "right" else best_move(solution, episode.revealed),
        ]
    )
    table = as_terminal(
        [dict(zip(("move", "reply", "verdict", "regret", "better"), row, strict=True)) for row in rows]
    )
    name = " ".join(str(solution.problem.id).split())
    return printable(f"{name}\n{story_with_costs(solution.problem)}\n\n{table}{about_ending(episode)}\n")
