"""Time the planner, and the scoring that it adds to an evaluation: python benchmarks/planning.py"""

import resource
import time

import numpy as np

from qraq.episodes.evaluation import evaluate, reference_metrics, reference_player
from qraq.oracle.branch_and_bound import OVER_BUDGET, fill_totals
from qraq.oracle.plan import workspace
from qraq.oracle.solution import Readings, Solution
from qraq.simulator.records import split_problems
from qraq.simulator.spec import load_spec
from qraq.story.problem import MAX_VARIABLES
from qraq.world.readings import MAX_READINGS

DATASETS = ("alias", "broad", "loc_deep", "priced", "chain", "frontier")


def test_sets() -> None:
    for data in DATASETS:
        solutions = list(map(Solution, split_problems(load_spec(data), "test")))
        started = time.process_time()
        for solution in solutions:
            solution.plan()
        planned = time.process_time()
        evaluate(reference_player("oracle", seed=1), solutions)
        reference_metrics(solutions)
        print(
            f"{data}: {len(solutions) / (planned - started):,.0f} plans/s, with every regret; "
            f"{time.process_time() - started:.1f} s to score one agent and the six reference agents"
        )


def worst_case() -> None:
    """Random readings at both limits, which leave the search nothing to prune by."""
    chance = np.random.default_rng(0)
    values = chance.integers(6, size=(MAX_VARIABLES, MAX_READINGS), dtype=np.int16)
    readings = Readings(values, chance.integers(3, size=MAX_READINGS, dtype=np.int16))
    costs, started = np.ones(MAX_VARIABLES, np.int64), time.process_time()
    readings.relevance(values[:, 0].copy())
    total = fill_totals(values, readings.answers, MAX_VARIABLES, costs, workspace(), costs.copy())
    result = "past the budget" if total == OVER_BUDGET else "planned"
    print(
        f"{MAX_READINGS:,} random readings of {MAX_VARIABLES} variables: "
        f"{result} in {time.process_time() - started:.1f} s, "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB for this whole process"
    )


if __name__ == "__main__":
    Solution(next(split_problems(load_spec("chain", test_size=1), "test"))).plan()  # loads the kernels
    test_sets()
    worst_case()
