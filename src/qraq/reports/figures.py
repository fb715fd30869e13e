"""Figures for notebooks: a memory network's attention, and the tables that ``qraq report`` writes as CSV."""

import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from qraq.errors import QraqError
from qraq.reports.formats import Row, read_rows
from qraq.reports.paper_table import ASKING_DATASETS

_COLUMNS = 4
_LEGEND_CHARACTERS = 120
_FEWEST_PROBLEMS = 20


def attention_figure(checkpoint: Path | str, problem: str | Mapping[str, Any]) -> Figure:
    """Where each hop looks before the first query."""
    import torch

    from qraq.api import solution_of
    from qraq.episodes.batch import Batch
    from qraq.episodes.encoding import encode
    from qraq.networks.memory import MemoryNetwork
    from qraq.training.checkpoint import load_agent

    network, solution = load_agent(Path(checkpoint))[0].network, solution_of(problem)
    if not isinstance(network, MemoryNetwork):
        raise QraqError(f"{checkpoint}: only a memory network has attention to draw.")
    first = torch.zeros(1, dtype=torch.int32)
    opening = Batch.of(encode([solution], network.vocabulary)).observe(first, first)
    *sentences, question = solution.problem.text().splitlines()
    figure = Figure(figsize=(7, 1.2 + 0.3 * len(sentences)), layout="constrained")
    axes = figure.add_subplot()
    attention = network.attention(opening).detach()[0].T.numpy()
    figure.colorbar(axes.imshow(attention, vmin=0, vmax=1, cmap="Blues", aspect="auto"), label="attention")
    axes.set_yticks(range(len(sentences)), sentences, parse_math=False)
    axes.set_xticks(range(attention.shape[1]), [f"hop {hop + 1}" for hop in range(attention.shape[1])])
    axes.set_title(question, parse_math=False)
    return figure


def completeness_figure(table: Path | str, against: str, recipe: str = "default") -> Figure:
    """Completeness against ``episodes`` (from ``--rows curve``) or ``depth`` (from ``--rows depth``).

    Each dataset has a panel and each model and variant a line: its lowest seed's curve, or the mean by depth.
    """
    rows = [row for row in read_rows(table) if row["recipe"] == recipe and against in row]
    if not rows:
        raise QraqError(f"{table}: has no row with the recipe {recipe!r} and a column {against!r}.")
    label = f"{'Test' if against == 'depth' else 'Validation'} completeness, % ({recipe} recipe)"
    return _panels(rows, sorted({row["data"] for row in rows}), against, "trajectory_completeness", label)


def efficiency_figure(table: Path | str, datasets: Sequence[str] = ASKING_DATASETS) -> Figure:
    """Efficiency against least cost (from ``--rows cost``), wherever 20 problems or more have that cost."""
    rows = [row for row in read_rows(table) if "least_cost" in row and row["recipe"] in ("default", "")]
    rows = [row for row in rows if row["data"] in datasets and int(row["problems"]) >= _FEWEST_PROBLEMS]
    if not rows:
        raise QraqError(f"{table}: has no least cost for {', '.join(datasets)}.")
    return _panels(rows, datasets, "least_cost", "efficiency", "Test efficiency, %")


def _panels(rows: list[Row], datasets: Sequence[str], against: str, metric: str, label: str) -> Figure:
    rows = [row | {"model": f"{row['model']} {row['variant']}".strip()} for row in rows]
    models, lines = sorted({row["model"] for row in rows}), -(-len(datasets) // _COLUMNS)
    figure, legend = Figure(figsize=(12, 0.8 + 2.7 * lines), layout="constrained"), {}
    for place, data in enumerate(datasets, 1):
        axes = figure.add_subplot(lines, -(-len(datasets) // lines), place, ylim=(0, 102))
        axes.set_xlabel(against.replace("_", " "))
        axes.set_title(data, parse_math=False)
        for colour, model in enumerate(models):
            own = [row for row in rows if (row["data"], row["model"]) == (data, model)]
            points: dict[int, list[float]] = {}
            for row in own:
                if against != "episodes" or row["seed"] == own[0]["seed"]:
                    points.setdefault(int(row[against]), []).append(100 * float(row[metric]))
            means = [statistics.fmean(values) for values in points.values()]
            (legend[model],) = axes.plot(list(points), means, ".-", color=f"C{colour}", markersize=4)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
    figure.supylabel(label)
    across = max(1, _LEGEND_CHARACTERS // (6 + max(map(len, models))))
    for text in figure.legend(legend.values(), legend, loc="outside upper center", ncols=across).get_texts():
        text.set_parse_math(False)
    return figure
