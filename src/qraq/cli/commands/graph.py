"""``qraq graph``."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from qraq.cli.options import File
from qraq.errors import QraqError


def graph(
    file: File,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .svg, .png or .dot file.")],
    problem: Annotated[
        int, typer.Option(min=1, help="Which problem of a problem file, counting from 1.")
    ] = 1,
    plan: Annotated[
        bool, typer.Option("--plan", help="Draw the best plan, not every relevant query.")
    ] = False,
) -> None:
    """Draw a story's query graph, or its best plan."""
    from qraq.oracle.solution import Solution
    from qraq.reports.query_graph import draw_graph
    from qraq.saving import save
    from qraq.story.typed import read_any

    chosen = next(islice(read_any(file), problem - 1, None), None)
    if chosen is None:
        raise QraqError(f"{file}: has fewer than {problem} problems.")
    save(output, draw_graph(Solution(chosen), output.suffix.lower().lstrip("."), plan))
