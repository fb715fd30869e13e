"""A report's rows in each format, and back from CSV. Users' names stay plain text."""

import csv
import io
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from qraq.episodes.metrics import METRICS
from qraq.errors import printable, unknown_choice

Row = dict[str, Any]
SHARES = (*METRICS, "efficiency", "follow_efficiency", "loss")  # shown in percent
YARDSTICKS = ("optimal", "follow")  # the reference agents that stand beside a result
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}"}
_LATEX |= {character: "\\" + character for character in "&%$#_{}"}


def percent(share: float, spread: float | None = None) -> str:
    return f"{100 * share:.1f}" + ("" if spread is None else f" ± {100 * spread:.1f}")


def cell(name: str, value: Any, spread: float | None = None) -> str:
    if value is None:
        return "-"
    if name in SHARES:
        return percent(value, spread)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return (
            f"{value:.0f}"
            if name.endswith("seconds")
            else f"{value:.2f}" + ("" if spread is None else f" ± {spread:.2f}")
        )
    return printable(" ".join(str(value).split()))


def _grid(rows: list[Row]) -> list[list[str]]:
    """The heading and the rows, without the columns that are empty."""
    names = [n for n in rows[0] if not n.endswith("_std") and any(row[n] not in ("", None) for row in rows)]
    headings = [name.replace("_", " ") + " %" * (name in SHARES) for name in names]
    return [headings, *([cell(name, row[name], row.get(f"{name}_std")) for name in names] for row in rows)]


def aligned(grid: list[list[str]], justify: Callable[[str, int], str] = str.ljust) -> str:
    """Columns of plain text. The first is always flush left."""
    first, *widths = (max(map(len, column)) for column in zip(*grid, strict=True))
    lines = ("  ".join([name.ljust(first), *map(justify, cells, widths)]) for name, *cells in grid)
    return "".join(line.rstrip() + "\n" for line in lines)


def as_terminal(rows: list[Row]) -> str:
    """A variant can be long, so it goes last, where it pushes no figure off the screen."""
    return aligned(_grid([dict(sorted(row.items(), key=lambda item: item[0] == "variant")) for row in rows]))


def as_markdown(rows: list[Row]) -> str:
    heading, *body = (
        [re.sub(r"[\\`*\[\]<>|$&~]|(?<![^\W_])_", r"\\\g<0>", cell) for cell in line] for line in _grid(rows)
    )
    return "".join(f"| {' | '.join(line)} |\n" for line in (heading, ["---"] * len(heading), *body))


def as_latex(rows: list[Row]) -> str:
    grid = _grid(rows)
    heading, *body = (
        " & ".join(cell.translate(str.maketrans(_LATEX)) for cell in line) + r" \\" for line in grid
    )
    opening = r"\begin{tabular}{" + "l" * len(grid[0]) + "}"
    return "\n".join([opening, r"\hline", heading, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def as_csv(rows: list[Row]) -> str:
    """Metrics are fractions here. Text that a spreadsheet would run as a formula gets a leading quote."""

    def inert(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return "'" * value.startswith(tuple("=+-@")) + printable(value)

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([rows[0], *(map(inert, row.values()) for row in rows)])
    return text.getvalue()


def as_json(rows: list[Row]) -> str:
    return json.dumps(rows, indent=2) + "\n"


def read_rows(path: Path | str) -> list[dict[str, str]]:
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


FORMATS: dict[str, Callable[[list[Row]], str]] = {
    "terminal": as_terminal,
    "markdown": as_markdown,
    "csv": as_csv,
    "latex": as_latex,
    "json": as_json,
}


def writer(style: str) -> Callable[[list[Row]], str]:
    if style not in FORMATS:
        raise unknown_choice("format", style, FORMATS)
    return FORMATS[style]
