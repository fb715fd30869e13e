"""``qraq diagnose``."""

from pathlib import Path
from typing import Annotated

import typer

from qraq.errors import printable, require

Problems = Annotated[Path | None, typer.Option(help="The file that was evaluated, if it has moved.")]


def diagnose(
    run: Annotated[Path, typer.Argument(help="The folder of a finished run or evaluation.")],
    worst: Annotated[int, typer.Option(min=0, help="How many dialogues to show.")] = 3,
    problems: Problems = None,
) -> None:
    """Show where an agent loses efficiency, and its worst dialogues."""
    from qraq.reports.diagnosis import Diagnosis
    from qraq.reports.replay import episodes
    from qraq.reports.results import gather, group

    runs, _ = gather([run])
    require(len(runs) == 1, str(run), f"holds {len(runs)} runs; name one, such as {runs[0].folder}.")
    diagnosis, (only,) = Diagnosis(episodes(runs[0], problems), worst), group(runs)
    text = diagnosis.text(runs[0].metrics.get("reference", {}))
    print(printable(f"{only.agent} on {only.label['data']}\n{text}"), end="")
