"""Everything that the oracle knows about one problem."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qraq.oracle.closed import UNTOLD, hide_closed
from qraq.oracle.plan import Plan, find_plan, workspace
from qraq.oracle.relevance import UNKNOWN_DEPTH, Scratch, fill_relevance, find_depth
from qraq.story.problem import CLOSED, Problem, without_article
from qraq.story.vocabulary import CANNOT_TELL
from qraq.world.consistency import find_readings
from qraq.world.numbering import number


@dataclass(frozen=True)
class Readings:
    """Some of a story's readings: ``values[variable, reading]`` are cells, ``answers[reading]`` rooms."""

    values: NDArray[np.int16]
    answers: NDArray[np.int16]

    def agreeing(self, replies: dict[int, int]) -> NDArray[np.bool_]:
        matches = [self.values[variable] == cell for variable, cell in replies.items()]
        return reduce(np.logical_and, matches) if matches else np.ones(len(self.answers), np.bool_)

    def given(self, replies: dict[int, int]) -> "Readings":
        return self.where(self.agreeing(replies))

    def where(self, keep: NDArray[np.bool_]) -> "Readings":
        return Readings(self.values.compress(keep, axis=1), self.answers[keep])

    @property
    def possible(self) -> list[int]:
        return sorted(set(self.answers.tolist()))

    @property
    def fixed(self) -> int:
        """A bit mask of the variables that have one value in them all."""
        if len(self.answers) == 1:
            return (1 << len(self.values)) - 1
        agree = (self.values == self.values[:, :1]).all(axis=1).tolist()
        return sum(is_fixed << variable for variable, is_fixed in enumerate(agree))

    def candidates(self, variable: int) -> list[int]:
        return sorted(set(self.values[variable].tolist()))

    def relevance(self, truth: NDArray[np.int16]) -> NDArray[np.uint16]:
        variables = len(self.values)
        table = np.zeros(1 << variables, np.uint16)
        scratch = Scratch.sized(variables, len(self.answers))
        fill_relevance(self.values, self.answers, variables, truth, scratch, table)
        return table


def members(mask: int) -> list[int]:
    return [variable for variable in range(mask.bit_length()) if mask >> variable & 1]


def spoken(answer: str) -> str:
    """An answer as part of a sentence."""
    return f'"{answer}"' if answer == CANNOT_TELL else f"the {answer}"


class Solution:
    """Solve a problem, or raise a ``QraqError`` that names the sentence or limit at fault.

    ``revealed`` is a bit mask of variables whose true values have been told.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.numbering = number(problem)
        self.readings = Readings(*find_readings(problem, self.numbering))
        fit_the_truth = self.readings.agreeing(self.numbering.truth)
        if not np.count_nonzero(fit_the_truth):
            raise problem.error(-1, self._why_untrue())
        self.costs = np.array(problem.prices, np.int64)
        if CLOSED in problem.prices:
            hide_closed(self.readings.values, self.readings.answers, len(self.costs), self.costs, workspace())
        true_readings = self.readings.where(fit_the_truth)
        for stated in problem.stated_answers:
            true_readings = self._answering(true_readings, stated)
        # Where the truth leaves a value open, any reading that fits it stands in.
        self.truth = true_readings.values[:, 0].copy()
        self.known = true_readings.fixed
        self.table = self.readings.relevance(self.truth)
        self.true_answers = self.room_names(true_readings.possible)
        self._plans: dict[int, Plan | None] = {}

    @cached_property
    def answers(self) -> list[str]:
        """What may be said. Whether "cannot tell" may follows from the story's words and costs alone."""
        doubtful = CLOSED in self.problem.prices or bool(self.numbering.unplaced)
        return self.problem.rooms + [CANNOT_TELL] * doubtful

    def plan(self, revealed: int = 0) -> Plan | None:
        """``None`` past the planner's budget."""
        if revealed not in self._plans:
            if not self.table[revealed]:
                self._plans[revealed] = Plan.settled(self.problem)
            else:
                remaining = self.remaining(revealed)
                self._plans[revealed] = find_plan(self.problem, remaining.values, remaining.answers)
        return self._plans[revealed]

    @property
    def answer(self) -> str | None:
        return self.true_answers[0] if len(self.true_answers) == 1 else None

    @cached_property
    def depth(self) -> int | None:
        depth = find_depth(self.table, len(self.truth), self.known, np.empty(len(self.table), np.int8))
        return None if depth == UNKNOWN_DEPTH else depth

    @cached_property
    def values(self) -> dict[str, str]:
        """The reply to each open variable."""
        cells, replies = self.numbering.cells, zip(self.problem.variables, self.truth.tolist(), strict=True)
        return {name: cells[cell] for name, cell in replies if self.problem.costs.get(name) != CLOSED}

    def remaining(self, revealed: int) -> Readings:
        if not revealed:
            return self.readings
        return self.readings.given({variable: self.truth[variable] for variable in members(revealed)})

    def possible_answers(self, revealed: int = 0) -> list[str]:
        return self.room_names(self.remaining(revealed).possible)

    def relevant(self, revealed: int = 0) -> list[str]:
        return self.variable_names(int(self.table[revealed]))

    def room_names(self, rooms: list[int]) -> list[str]:
        return sorted(CANNOT_TELL if room == UNTOLD else self.problem.rooms[room] for room in rooms)

    def variable_names(self, mask: int) -> list[str]:
        return sorted(self.problem.variables[variable] for variable in members(mask))

    def labels(self) -> dict[str, Any]:
        plan = self.plan()
        return {
            "answer": self.answer,
            "possible_answers": self.possible_answers(),
            "relevant": self.relevant(),
            "depth": self.depth,
            "least_cost": plan and plan.least_cost,
            "best_queries": plan and plan.best,
        }

    def require_playable(self) -> "Solution":
        if self.depth is None:
            missing = self.variable_names(int(np.bitwise_or.reduce(self.table)) & ~self.known)
            name, example = missing[0], self.values[missing[0]]
            raise self.problem.error(
                -1,
                f"playing needs the true value of {', '.join(missing)}. End a story with a line such as "
                f'"GT. {name} = {example}", or give a record "truth": {{"{name}": "{example}"}}.',
            )
        return self

    def _answering(self, readings: Readings, stated: str) -> Readings:
        """The readings that fit an answer given with the truth."""
        wanted = without_article(stated).casefold()
        fitting = [room for room in readings.possible if self.room_names([room])[0].casefold() == wanted]
        if not fitting:
            allowed = " or ".join(map(spoken, self.room_names(readings.possible)))
            raise self.problem.error(-1, f"the truth says answer = {stated}, but it can only be {allowed}.")
        return readings.where(np.isin(readings.answers, fitting))

    def _why_untrue(self) -> str:
        readings, earlier = self.readings, ""
        for variable, cell in sorted(self.numbering.truth.items()):
            name, cells = self.problem.variables[variable], self.numbering.cells
            if cell not in (candidates := readings.candidates(variable)):
                allowed = " or ".join(cells[candidate] for candidate in candidates)
                break
            readings, earlier = readings.given({variable: cell}), "with its other values, "
        return f"the truth says {name} = {cells[cell]}, but {earlier}the story allows only {allowed}."
