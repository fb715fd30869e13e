"""``qraq report``."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from qraq.errors import unknown_choice


def report(
    folders: Annotated[list[Path], typer.Argument(help="Runs, sweeps, or folders that hold them.")],
    style: Annotated[str, typer.Option("--format", help="terminal, markdown, csv or latex.")] = "terminal",
    rows: Annotated[
        str, typer.Option(help="A row for each: mean (over seeds), run, depth or curve point.")
    ] = "mean",
) -> None:
    """Tabulate finished runs, with the mean and standard deviation over seeds."""
    from qraq.reports.formats import FORMATS
    from qraq.reports.tables import ROWS, gather

    if style not in FORMATS:
        raise unknown_choice("format", style, FORMATS)
    if rows not in ROWS:
        raise unknown_choice("kind of row", rows, ROWS)
    runs, unfinished = gather(folders)
    for folder in unfinished:
        print(f"{folder}: unfinished, and left out.", file=sys.stderr)
    sys.stdout.write(FORMATS[style](ROWS[rows](runs)))
