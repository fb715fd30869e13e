"""``qraq demos``."""

import json
import sys
from itertools import islice
from typing import Annotated

import typer

from qraq.cli.options import Data, Fields, Seed, read_fields


def demos(
    data: Data = "alias",
    count: Annotated[int, typer.Option(min=0)] = 10,
    seed: Seed = 0,
    reasoning: Annotated[bool, typer.Option("--reasoning", help="Reason before each move.")] = False,
    pairs: Annotated[bool, typer.Option("--pairs", help="Write preference pairs instead.")] = False,
    prompt: Annotated[str, typer.Option(help="full, short, or the file of your own template.")] = "full",
    fields: Fields = None,
) -> None:
    """Write dialogues that follow the best plan, for training a language model."""
    from qraq.llm.demos import dialogues, preference_pairs
    from qraq.llm.prompts import load_prompt
    from qraq.simulator.spec import load_spec

    make = preference_pairs if pairs else dialogues
    rows = make(load_spec(data, **read_fields(fields)), seed, load_prompt(prompt), reasoning)
    sys.stdout.writelines(json.dumps(row) + "\n" for row in islice(rows, count))
