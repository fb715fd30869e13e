"""The oracle's word on each turn of an episode, and on how it ended."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from qraq.story.problem import CLOSED

if TYPE_CHECKING:  # reports import this module, and need no numba
    from qraq.oracle.solution import Solution

# A turn gets the first that fits.
VERDICTS = (
    "unreadable",
    "unknown",
    "closed",
    "repeated",
    "late",
    "deducible",
    "best",
    "costly",
    "irrelevant",
)
ENDINGS = ("right", "wrong", "lucky", "premature", "no_answer")


class Turn(NamedTuple):
    """Any turn but the answer."""

    query: str | None  # None if it could not be read
    revealed: int  # the variables told before it
    cost: int


class Judgement(NamedTuple):
    """Past the planner's budget, what only the plan can say is ``None``."""

    verdict: str | None
    regret: float | None


def judge_turn(solution: "Solution", turn: Turn) -> Judgement:
    (query, revealed, cost), problem = turn, solution.problem
    if query is None or query not in problem.variables:
        verdict = "unreadable" if query is None else "unknown"
    elif problem.prices[variable := problem.variables.index(query)] == CLOSED:
        verdict = "closed"
    elif revealed >> variable & 1:
        verdict = "repeated"
    elif not solution.table[revealed]:
        verdict = "late"
    else:
        return _judge_choice(solution, variable, revealed)
    return Judgement(verdict, float(cost) if solution.plan() else None)


def _judge_choice(solution: "Solution", variable: int, revealed: int) -> Judgement:
    plan = solution.plan() and solution.plan(revealed)
    regret = plan.regrets[solution.problem.variables[variable]] if plan else None
    if regret == 0:  # which a deducible variable's never is
        return Judgement("best", regret)
    if int(solution.table[revealed]) >> variable & 1:
        return Judgement("costly" if plan else None, regret)
    deducible = len(solution.remaining(revealed).candidates(variable)) == 1
    return Judgement("deducible" if deducible else "irrelevant", regret)


def ending_of(answered: bool, settled: bool, correct: bool) -> str:
    if not answered:
        return "no_answer"
    if settled:
        return "right" if correct else "wrong"
    return "lucky" if correct else "premature"


def efficiency_of(solution: "Solution", regrets: Sequence[float | None], ending: str) -> float | None:
    """The least cost, over the least cost plus the regrets; 0 unless the episode ended settled and right."""
    plan, known = solution.plan(), [regret for regret in regrets if regret is not None]
    if plan is None or len(known) < len(regrets):
        return None
    if ending != "right":
        return 0.0
    return plan.least_cost / (plan.least_cost + sum(known)) if any(known) else 1.0
