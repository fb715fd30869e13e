"""The tables of docs/results.md, from the CSV files beside it."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from qraq.reports.formats import Row, percent, read_rows

DATASETS = ("loc_tiny", "loc_names", "loc", "loc_long", "loc_deep", "obj", "alias", "par")
ASKING_DATASETS = ("alias", "loc_deep", "priced", "chain", "frontier")
_OURS_ALONE = ("slotRL", "slotSL")
_THE_PAPER_S = ("impRL", "baseRL", "impSL", "baseSL")
_BASELINES = ("impPPO", "transformerRL")
_REFERENCES = ("follow", "ask_everything", "never_ask")


def _all_runs(folder: Path | str) -> list[Row]:
    return [row for name in ("results.csv", "reference.csv") for row in read_rows(Path(folder) / name)]


def _measured(runs: list[Row], metric: str, model: str, recipe: str, datasets: Sequence[str]) -> list[str]:
    """A cell for each dataset. A reference agent has no recipe."""
    cells = []
    for data in datasets:
        cell = {"model": model, "data": data, "recipe": recipe, "variant": ""}
        values = [float(run[metric]) for run in runs if cell.items() <= run.items() and run[metric]]
        spread = statistics.stdev(values) if len(values) > 1 else None
        cells.append(percent(statistics.fmean(values), spread) if values else "-")
    return cells


def _markdown(labels: Sequence[str], datasets: Sequence[str], rows: list[list[str]]) -> str:
    heading = [*labels, *(f"`{data}`" for data in datasets)]
    return "".join(f"| {' | '.join(line)} |\n" for line in (heading, ["---"] * len(heading), *rows))


def beside_the_paper(folder: Path | str, metric: str) -> str:
    """A Markdown table, from the folder's ``results.csv``, ``reference.csv`` and ``paper_table1.csv``."""
    published = {(row["row"], row["agent"]): row for row in read_rows(Path(folder) / "paper_table1.csv")}
    runs, rows = _all_runs(folder), []
    for model in (*_OURS_ALONE, *_THE_PAPER_S):
        rows.append([f"`{model}`", "default", *_measured(runs, metric, model, "default", DATASETS)])
        if model in _THE_PAPER_S:
            figures = (published[metric, model][data] for data in DATASETS)
            rows.append(["", "paper", *_measured(runs, metric, model, "paper", DATASETS)])
            rows.append(["", "*published*", *(f"*{figure}*" if figure else "-" for figure in figures)])
    rows += [[f"`{agent}`", "", *_measured(runs, metric, agent, "", DATASETS)] for agent in _REFERENCES]
    return _markdown(["Model", "Recipe"], DATASETS, rows)


def beside_the_best_plan(folder: Path | str) -> str:
    """A Markdown table of efficiency, for the default recipes and then the reference agents."""
    recipes = dict.fromkeys((*_OURS_ALONE, *_THE_PAPER_S, *_BASELINES), "default")
    recipes |= dict.fromkeys(("optimal", "oracle", *_REFERENCES), "")
    runs = _all_runs(folder)
    rows = [
        [f"`{agent}`", *_measured(runs, "efficiency", agent, recipe, ASKING_DATASETS)]
        for agent, recipe in recipes.items()
    ]
    return _markdown(["Agent"], ASKING_DATASETS, rows)
