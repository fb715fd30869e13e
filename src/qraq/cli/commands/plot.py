"""``qraq plot``."""

from pathlib import Path
from typing import Annotated

import typer


def plot(
    folders: Annotated[list[Path], typer.Argument(help="Runs, sweeps, or folders that hold them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .svg or .pdf file.")],
    against: Annotated[str, typer.Option("--against", "-x", help="episodes or seconds.")] = "episodes",
    metrics: Annotated[
        list[str] | None,
        typer.Option(
            "--metric", help="A column of curves.csv; may be repeated. By default, completeness and answers."
        ),
    ] = None,
) -> None:
    """Draw learning curves, with a band over seeds and the reward switch marked."""
    from qraq.reports.curves import plot_curves

    plot_curves(folders, output, against, metrics or [])
