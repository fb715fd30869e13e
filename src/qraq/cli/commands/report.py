"""``qraq report``."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from qraq.errors import printable, unknown_choice

Style = Annotated[str, typer.Option("--format", help="terminal, markdown, csv, latex or json.")]


def say_unfinished(folders: list[Path]) -> None:
    for folder in folders:
        print(printable(f"{folder}: unfinished, and left out."), file=sys.stderr)


def report(
    folders: Annotated[list[Path], typer.Argument(help="Runs, sweeps, or folders that hold them.")],
    style: Style = "terminal",
    rows: Annotated[
        str, typer.Option(help="What a row shows: mean (over seeds), run, depth, cost, curve or verdict.")
    ] = "mean",
) -> None:
    """Tabulate finished runs, with the mean and standard deviation over seeds."""
    from qraq.reports.formats import writer
    from qraq.reports.results import gather, group, with_transfers
    from qraq.reports.tables import ROWS, table

    write = writer(style)
    if rows not in ROWS:
        raise unknown_choice("kind of row", rows, ROWS)
    runs, unfinished = gather(folders)
    say_unfinished(unfinished)
    sys.stdout.write(write(table(group(with_transfers(runs)), rows)))
