"""What the best plan says in one state: the least cost, the best queries and each query's regret."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.oracle.branch_and_bound import OVER_BUDGET, fill_totals
from qraq.oracle.workspace import Planner
from qraq.story.problem import CLOSED, Problem
from qraq.world.readings import MAX_READINGS


class Plan(NamedTuple):
    least_cost: float
    regrets: dict[str, float]  # of each open variable; a best query's is exactly 0

    @classmethod
    def settled(cls, problem: Problem) -> "Plan":
        prices = zip(problem.variables, problem.prices, strict=True)
        return cls(0.0, {name: float(cost) for name, cost in prices if cost != CLOSED})

    @property
    def best(self) -> list[str]:
        return sorted(name for name, regret in self.regrets.items() if not regret)


@cache
def workspace() -> Planner:
    """Threads can share it, since a kernel holds the interpreter's lock and leaves no result in it."""
    return Planner.sized(MAX_READINGS)


def find_plan(problem: Problem, values: NDArray[np.int16], answers: NDArray[np.int16]) -> Plan | None:
    """The plan for some of a problem's readings, or ``None`` past the budget."""
    costs, totals = np.array(problem.prices, np.int64), np.empty(len(values), np.int64)
    least = fill_totals(values, answers, len(values), costs, workspace(), totals)
    if least == OVER_BUDGET:
        return None
    queries, readings = zip(problem.variables, problem.prices, totals.tolist(), strict=True), len(answers)
    regrets = {name: (total - least) / readings for name, cost, total in queries if cost != CLOSED}
    return Plan(least / readings, regrets)
