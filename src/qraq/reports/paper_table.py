"""Our results beside the paper's, from the CSV files under docs/."""

import statistics
from pathlib import Path

from qraq.reports.formats import percent, read_rows

DATASETS = ("loc_tiny", "loc_names", "loc", "loc_long", "loc_deep", "obj", "alias", "par")
_OURS_ALONE = ("slotRL", "slotSL")
_THE_PAPER_S = ("impRL", "baseRL", "impSL", "baseSL")
_REFERENCES = ("ask_everything", "never_ask")


def beside_the_paper(folder: Path | str, metric: str) -> str:
    """A Markdown table, from the folder's ``results.csv``, ``reference.csv`` and ``paper_table1.csv``."""
    runs = [row for name in ("results.csv", "reference.csv") for row in read_rows(Path(folder) / name)]
    published = {(row["row"], row["agent"]): row for row in read_rows(Path(folder) / "paper_table1.csv")}

    def measured(model: str, recipe: str) -> list[str]:
        cells = []
        for data in DATASETS:
            cell = {"model": model, "data": data, "recipe": recipe, "variant": ""}
            values = [float(run[metric]) for run in runs if cell.items() <= run.items() and run[metric]]
            spread = statistics.stdev(values) if len(values) > 1 else None
            cells.append(percent(statistics.fmean(values), spread) if values else "-")
        return cells

    lines = [["Model", "Recipe", *(f"`{data}`" for data in DATASETS)], ["---"] * (2 + len(DATASETS))]
    for model in (*_OURS_ALONE, *_THE_PAPER_S):
        lines.append([f"`{model}`", "default", *measured(model, "default")])
        if model in _THE_PAPER_S:
            figures = (published[metric, model][data] for data in DATASETS)
            lines.append(["", "paper", *measured(model, "paper")])
            lines.append(["", "*published*", *(f"*{figure}*" if figure else "-" for figure in figures)])
    lines += [[f"`{agent}`", "", *measured(agent, "")] for agent in _REFERENCES]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
