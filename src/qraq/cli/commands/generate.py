"""``qraq generate``."""

import json
import sys
from typing import Annotated

import typer

from qraq.cli.options import Data, Fields, Seed, read_fields


def generate(
    data: Data = "alias",
    count: Annotated[int, typer.Option(min=0)] = 10,
    seed: Seed = 0,
    split: Annotated[
        str, typer.Option(help="train, validation or test. The fixed sets have seed 0.")
    ] = "train",
    fields: Fields = None,
) -> None:
    """Write labelled problems to standard output."""
    from qraq.simulator.records import records
    from qraq.simulator.spec import load_spec
    from qraq.simulator.stream import ProblemStream

    stream = ProblemStream(load_spec(data, **read_fields(fields)), split, seed)
    lines = records(stream, count, progress=not sys.stdout.isatty())
    sys.stdout.writelines(json.dumps(record) + "\n" for record in lines)
