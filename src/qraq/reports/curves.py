"""The learning curves of several runs in one picture."""

import io
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter
from numpy.typing import NDArray

from qraq.errors import QraqError, printable, unknown_choice
from qraq.reports.formats import SHARES
from qraq.reports.results import Group, Run, find_folders, group, read_run
from qraq.saving import save

_DEFAULT_METRICS = ("trajectory_completeness", "answer_accuracy")
_AXES = ("episodes", "seconds")
_FORMATS = ("png", "svg", "pdf")
_STYLES: tuple[Any, ...] = ("-", "--", "-.")  # for when the ten colours run out
_MOST_POINTS = 1000


class Curve(NamedTuple):
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    switch: float | None


def _is_share(column: str) -> bool:
    return column.removeprefix("val/") in SHARES or column.startswith("val_completeness/")


def _curve(run: Run, against: str, column: str) -> Curve | None:
    rows = run.curves()
    if not (points := [(row[against], row[column]) for row in rows if column in row]):
        return None
    switch, warm = run.metrics.get("switch_episodes"), [row for row in rows if not row.get("switched", 1)]
    if switch is None and 0 < len(warm) < len(rows):  # unfinished: known to the nearest validation
        switch = warm[-1]["episodes"]
    if switch is not None:
        episodes, along = ([0, *(row[name] for row in rows)] for name in ("episodes", against))
        switch = float(np.interp(switch, episodes, along))
    x, y = np.array(points).T
    return Curve(x, y * (100 if _is_share(column) else 1), switch)


def _draw(axes: Axes, curves: list[Curve], colour: str, style: str) -> None:
    """The mean and range run only as far as every seed does, so that one's ending makes no false jump."""
    for curve in curves:
        if len(curves) > 1:
            axes.plot(curve.x, curve.y, color=colour, linewidth=0.5, alpha=0.4)
        if curve.switch is not None:
            axes.axvline(curve.switch, color=colour, linestyle=":", linewidth=1)
    grid = np.unique(np.concatenate([curve.x for curve in curves]))
    grid = grid[
        (grid >= max(curve.x[0] for curve in curves)) & (grid <= min(curve.x[-1] for curve in curves))
    ]
    if len(grid) > _MOST_POINTS:
        grid = np.linspace(grid[0], grid[-1], _MOST_POINTS)
    values = np.array([np.interp(grid, curve.x, curve.y) for curve in curves])
    axes.plot(grid, values.mean(axis=0), color=colour, linestyle=style, marker="o" * (len(grid) == 1))
    axes.fill_between(grid, values.min(axis=0), values.max(axis=0), color=colour, alpha=0.2, linewidth=0)


def _label(axes: Axes, data: str, against: str, column: str) -> None:
    name = column.replace("val/", "validation ").replace("_", " ")
    axes.set_title(printable(data), parse_math=False)
    axes.set_ylabel(textwrap.fill(name + ", %" * _is_share(column), 30), parse_math=False)
    axes.set_xlabel(against)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.grid(alpha=0.3)


def curves_figure(groups: list[Group], against: str, columns: list[str]) -> Figure:
    """A row of panels for each dataset, and a colour for each agent."""
    datasets = list(dict.fromkeys(each.label["data"] for each in groups))
    agents = list(dict.fromkeys(each.agent for each in groups))
    size = (max(8, 5 * len(columns)), 3.4 * len(datasets) + 0.25 * (len(agents) + 2))
    figure = Figure(figsize=size, layout="constrained")
    panels = dict(zip(datasets, figure.subplots(len(datasets), len(columns), squeeze=False), strict=True))
    lines: dict[str, Artist] = {}
    keys: dict[str, Artist] = {}
    for each in groups:
        place = agents.index(each.agent)
        colour, style = f"C{place % 10}", _STYLES[place // 10 % len(_STYLES)]
        lines[each.agent] = Line2D([], [], color=colour, linestyle=style)
        for axes, column in zip(panels[each.label["data"]], columns, strict=True):
            _label(axes, each.label["data"], against, column)
            if curves := [curve for run in each.runs if (curve := _curve(run, against, column))]:
                _draw(axes, curves, colour, style)
            if len(curves) > 1:
                keys["range over seeds, around their mean"] = Patch(color="grey", alpha=0.2)
            if any(curve.switch is not None for curve in curves):
                keys["reward switch"] = Line2D([], [], color="grey", linestyle=":")
    names = [textwrap.fill(printable(name), 90) for name in (*lines, *keys)]
    legend = figure.legend(
        [*lines.values(), *keys.values()], names, loc="outside lower center", frameon=False
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def plot_curves(roots: list[Path], output: Path, against: str, metrics: list[str]) -> None:
    """Unfinished runs are drawn as far as they have gone."""
    kind = output.suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise unknown_choice("picture format", kind, _FORMATS)
    if against not in _AXES:
        raise unknown_choice("axis", against, _AXES)
    runs = [read_run(folder) for folder in find_folders(roots) if (folder / "curves.csv").exists()]
    columns = {name.removeprefix("val/"): name for run in runs for row in run.curves() for name in row}
    if not columns:
        raise QraqError(f"No learning curves were found in {', '.join(map(str, roots))}.")
    wanted = [metric.removeprefix("val/") for metric in metrics or _DEFAULT_METRICS]
    for name in wanted:
        if name not in columns:
            raise unknown_choice("curve", name, columns)
    figure = curves_figure(group(runs, by_test_set=False), against, [columns[name] for name in wanted])
    picture = io.BytesIO()
    figure.savefig(picture, format=kind, dpi=150)
    save(output, picture.getvalue())
