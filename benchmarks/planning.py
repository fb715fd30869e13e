"""Time the planner and the scoring that it adds to an evaluation: python benchmarks/planning.py"""

import time

from qraq.api import solution_of
from qraq.episodes.encoding import in_batches
from qraq.episodes.evaluation import References, evaluate, reference_player
from qraq.oracle.solution import Solution
from qraq.simulator.records import split_problems
from qraq.simulator.spec import load_spec

DATASETS = ("alias", "loc_deep", "broad", "priced", "chain", "frontier")


def past_the_budget() -> str:
    """Any of sixteen people could be the one who is in the hall at the end."""
    return ""


def main() -> None:
    solution_of("Ada is in the hall. Ben is in the hall. $v goes to the attic. Where is Ada?").plan()
    for data in DATASETS:
        solutions = list(map(Solution, split_problems(load_spec(data), "test")))
        started = time.perf_counter()
        for solution in solutions:
            solution.plan()
        planned, references = time.perf_counter(), References()
        evaluate(reference_player("oracle", seed=1), solutions)
        for group in in_batches(solutions):
            references.add(group)
        print(
            f"{data}: {len(solutions) / (planned - started):,.0f} plans/s, with every regret; "
            f"{time.perf_counter() - started:.1f} s to score one agent and the six reference agents"
        )


if __name__ == "__main__":
    main()
