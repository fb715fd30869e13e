"""A progress bar for drawing, on a terminal only."""

import sys
from collections.abc import Iterator

from qraq.errors import printable


def with_progress(steps: range, title: str) -> Iterator[int]:
    if len(steps) < 2 or not sys.stderr.isatty():
        yield from steps
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # Left to itself, rich would send standard output, and so the problems, to the terminal.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(steps, description=escape(printable(title)))
