"""One episode, played a move at a time in the story's own words. It needs no torch."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qraq.episodes.metrics import Outcome
from qraq.episodes.rules import SPARE_TURNS, WASTED_TURN_COST, Rewards, ask, is_settled
from qraq.errors import QraqError
from qraq.oracle.solution import Solution
from qraq.oracle.verdicts import Judgement, Turn, efficiency_of, ending_of, judge_turn
from qraq.story.problem import CLOSED, Problem, without_article
from qraq.story.vocabulary import CANNOT_TELL

Trajectory = dict[str, Any]  # a line of trajectories.jsonl


@dataclass
class Game:
    """A problem with its labels, from the oracle or straight from the simulator."""

    problem: Problem
    values: dict[str, str]  # the reply to each open variable
    relevance: NDArray[np.uint16]
    answer: str
    depth: int

    @classmethod
    def of(cls, solution: Solution) -> "Game":
        solution.require_playable()
        game = cls(
            solution.problem, solution.values, solution.table, str(solution.answer), solution.depth or 0
        )
        game.solution = solution
        return game

    @cached_property
    def solution(self) -> Solution:
        """Playing needs none, so a simulated problem is solved only if its episode is judged."""
        return Solution(self.problem)


class SingleEpisode:
    """Each move returns its reward. Running out of turns counts as a wrong answer."""

    def __init__(self, game: Game, rewards: Rewards) -> None:
        self.game, self.rewards = game, rewards
        self.replies: dict[str, str] = {}
        self.revealed = self.unreadable = self.cost = 0
        self.queries: list[str] = []
        self.good: list[bool] = []
        self.turns: list[Turn] = []
        self.answered: str | None = None
        self.turns_left = len(game.problem.variables) + SPARE_TURNS
        self.done = False
        self._judgements: list[Judgement] = []

    def query(self, variable: str) -> float:
        """A repeated, closed or unknown variable is a bad query, and reveals nothing."""
        self._take_turn()
        problem, before, bit, cost = self.game.problem, self.revealed, 0, WASTED_TURN_COST
        for slot, name in enumerate(problem.variables):
            if name.casefold() == variable.casefold():
                variable = name
                if problem.prices[slot] != CLOSED:
                    bit, cost, self.replies[name] = 1 << slot, problem.prices[slot], self.game.values[name]
        self.revealed, good = ask(before, int(self.game.relevance[before]), bit)
        self.queries.append(variable)
        self.good.append(good)
        return self._pay(Turn(variable, before, cost))

    def answer(self, room: str) -> float:
        self._take_turn()
        self.answered, self.done = self.find_room(room) or room, True
        return float(self.rewards.for_answer(self.answered == self.game.answer))

    def waste_turn(self) -> float:
        """For a reply that could not be read."""
        self._take_turn()
        self.unreadable += 1
        return self._pay(Turn(None, self.revealed, WASTED_TURN_COST))

    def give_up(self) -> float:
        """End the episode with no answer, for a player that cannot go on."""
        self._take_turn()
        self.done = True
        return self.rewards.wrong

    def find_room(self, text: str) -> str | None:
        """The room of the story that ``text`` names, or "cannot tell"."""
        wanted = without_article(text).casefold()
        return next(
            (room for room in (*self.game.problem.rooms, CANNOT_TELL) if room.casefold() == wanted), None
        )

    @property
    def outcome(self) -> Outcome:
        correct, settled = (
            self.answered == self.game.answer,
            is_settled(int(self.game.relevance[self.revealed])),
        )
        return Outcome(correct, settled, len(self.queries), sum(self.good), self.game.depth, self.cost)

    @property
    def verdicts(self) -> list[str | None]:
        """One for each turn but the answer."""
        return [judgement.verdict for judgement in self._judged()]

    @property
    def regrets(self) -> list[float | None]:
        return [judgement.regret for judgement in self._judged()]

    @property
    def ending(self) -> str:
        correct, settled, *_ = self.outcome
        return ending_of(self.answered is not None, settled, correct)

    @property
    def efficiency(self) -> float | None:
        """``None`` for a story past the planner's budget."""
        return efficiency_of(self.game.solution, self.regrets, self.ending)

    @property
    def score(self) -> float | None:
        """The reward for trainers: 0 unless the episode ended settled and right, and then its efficiency."""
        return self.efficiency if self.ending == "right" else 0.0

    @property
    def trajectory(self) -> Trajectory:
        plan = self.game.solution.plan()
        return {
            "id": self.game.problem.id,
            "queries": self.queries,
            "good": self.good,
            "answer": self.answered,
            "verdicts": self.verdicts,
            "regrets": self.regrets,
            "ending": self.ending,
            "efficiency": self.efficiency,
            "cost": self.cost,
            "least_cost": plan and plan.least_cost,
        }

    def _judged(self) -> list[Judgement]:
        for turn in self.turns[len(self._judgements) :]:
            self._judgements.append(judge_turn(self.game.solution, turn))
        return self._judgements

    def _take_turn(self) -> None:
        if self.done:
            raise QraqError("The episode is over.")
        self.turns_left -= 1

    def _pay(self, turn: Turn) -> float:
        self.turns.append(turn)
        self.cost += turn.cost
        self.done = not self.turns_left
        return self.rewards.query * turn.cost + (self.rewards.wrong if self.done else 0.0)
