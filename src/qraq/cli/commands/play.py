"""``qraq play``."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from qraq.cli.options import Data, Fields, read_fields
from qraq.errors import require


def play(
    file: Annotated[
        Path | None, typer.Argument(help="A story, problem or bAbI file, in place of a dataset.")
    ] = None,
    data: Data = "alias",
    count: Annotated[int | None, typer.Option(min=1, help="By default 5, or all of a file.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="By default, new problems each time.")] = None,
    agent: Annotated[str | None, typer.Option(help="Watch this play: pretrained, or a checkpoint.")] = None,
    trust: Annotated[
        list[str] | None, typer.Option(help="A module outside qraq that the checkpoint may import.")
    ] = None,
    fields: Fields = None,
) -> None:
    """Play problems yourself, or watch an agent."""
    import secrets

    from qraq.interactive.terminal import person, play_all, trained_agent
    from qraq.oracle.solution import Solution
    from qraq.simulator.records import problems
    from qraq.simulator.spec import load_spec
    from qraq.simulator.stream import ProblemStream
    from qraq.story.typed import read_any

    is_plain = (data, seed, fields or None) == ("alias", None, None)
    require(file is None or is_plain, str(file), "is played as it is, with no --data, --seed or --set.")
    if file is None:
        stream = ProblemStream(
            load_spec(data, **read_fields(fields)), seed=secrets.randbits(32) if seed is None else seed
        )
    chosen = islice(read_any(file), count) if file else problems(stream, count or 5)
    play_all(map(Solution, chosen), trained_agent(agent, trust or [], file is not None) if agent else person)
