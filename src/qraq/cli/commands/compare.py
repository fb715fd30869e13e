"""``qraq compare``."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from qraq.cli.commands.diagnose import Problems
from qraq.cli.commands.report import Style, say_unfinished

Side = Annotated[
    Path, typer.Argument(help="A run, an evaluation, or the seeds of one: their folder, or a quoted pattern.")
]


def compare(a: Side, b: Side, style: Style = "terminal", problems: Problems = None) -> None:
    """Show each metric's difference, B less A, with a 95% interval."""
    from qraq.reports import comparison
    from qraq.reports.formats import writer
    from qraq.reports.results import gather

    write, sides = writer(style), []
    for place in (a, b):
        runs, unfinished = gather([place])
        say_unfinished(unfinished)
        sides.append(comparison.one_agent(runs, place))
    rows = comparison.compare(sides[0], sides[1], problems)
    print(comparison.preamble(*sides), file=sys.stdout if style == "terminal" else sys.stderr)
    sys.stdout.write(write(rows if style in ("csv", "json") else comparison.readable(rows)))
