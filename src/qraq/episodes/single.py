"""One episode, played a move at a time in the story's own words. It needs no torch."""

from collections.abc import Sequence
from typing import NamedTuple

from qraq.episodes.metrics import Outcome
from qraq.episodes.rules import SPARE_TURNS, Rewards, ask, is_settled
from qraq.errors import QraqError
from qraq.oracle.solution import Solution
from qraq.story.problem import Problem, without_article


class Game(NamedTuple):
    """A problem with its labels, from the oracle or straight from the simulator."""

    problem: Problem
    values: dict[str, str]  # in order of appearance
    relevance: Sequence[int]
    answer: str
    depth: int

    @classmethod
    def of(cls, solution: Solution) -> "Game":
        solution.require_playable()
        return cls(
            solution.problem, solution.values, solution.table.data, str(solution.answer), solution.depth or 0
        )


class SingleEpisode:
    """Each move returns its reward. Running out of turns counts as a wrong answer."""

    def __init__(self, game: Game, rewards: Rewards) -> None:
        self.game, self.rewards = game, rewards
        self.replies: dict[str, str] = {}
        self.revealed = self.unreadable = 0
        self.queries: list[str] = []
        self.good: list[bool] = []
        self.answered: str | None = None
        self.turns_left = len(game.values) + SPARE_TURNS
        self.done = False

    def query(self, variable: str) -> float:
        """A repeated or unknown variable is a bad query, and reveals nothing."""
        self._take_turn()
        bit = 0
        for slot, (name, value) in enumerate(self.game.values.items()):
            if name.casefold() == variable.casefold():
                variable, bit, self.replies[name] = name, 1 << slot, value
        self.revealed, good = ask(self.revealed, int(self.game.relevance[self.revealed]), bit)
        self.queries.append(variable)
        self.good.append(good)
        return self.rewards.query + self._end_if_out_of_turns()

    def answer(self, room: str) -> float:
        self._take_turn()
        self.answered, self.done = self.find_room(room) or room, True
        return float(self.rewards.for_answer(self.answered == self.game.answer))

    def waste_turn(self) -> float:
        """For a reply that could not be read."""
        self._take_turn()
        self.unreadable += 1
        return self._end_if_out_of_turns()

    def find_room(self, text: str) -> str | None:
        wanted = without_article(text).casefold()
        return next((room for room in self.game.problem.rooms if room.casefold() == wanted), None)

    @property
    def outcome(self) -> Outcome:
        settled = is_settled(int(self.game.relevance[self.revealed]))
        return Outcome(
            self.answered == self.game.answer, settled, len(self.queries), sum(self.good), self.game.depth
        )

    def _take_turn(self) -> None:
        if self.done:
            raise QraqError("The episode is over.")
        self.turns_left -= 1

    def _end_if_out_of_turns(self) -> float:
        self.done = not self.turns_left
        return self.rewards.wrong if self.done else 0.0
