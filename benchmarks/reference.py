"""Every reference agent on every test set: python benchmarks/reference.py > docs/reference.csv

Each row has the figures of ``python evaluate.py agent=NAME data=D``, without a process and a folder for each.
"""

import csv
import sys

from qraq.episodes.evaluation import reference_metrics
from qraq.oracle.solution import Solution
from qraq.simulator.records import split_problems
from qraq.simulator.spec import dataset_names, load_spec

FIGURES = (
    *("efficiency", "answer_accuracy", "trajectory_accuracy", "trajectory_completeness", "query_accuracy"),
    *("mean_queries", "mean_cost"),
)

if __name__ == "__main__":
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(("model", "data", "recipe", "variant", "seed", *FIGURES))
    for data in dataset_names():
        for agent, metrics in reference_metrics(
            map(Solution, split_problems(load_spec(data), "test"))
        ).items():
            table.writerow((agent, data, "", "", 0, *(metrics[figure] for figure in FIGURES)))
