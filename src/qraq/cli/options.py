"""The arguments that several subcommands take."""

from pathlib import Path
from typing import Annotated, Any

import typer

from qraq.errors import require

File = Annotated[Path, typer.Argument(help="A story, problem or bAbI file.")]
Data = Annotated[str, typer.Option(help="A dataset, such as alias or loc_deep.")]
Seed = Annotated[int, typer.Option(min=0)]
Fields = Annotated[
    list[str] | None, typer.Option("--set", help="Replace a field of the dataset: people=[2,5].")
]


def read_fields(assignments: list[str] | None) -> dict[str, Any]:
    import yaml

    fields = {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        try:
            fields[name.removeprefix("data.")] = yaml.safe_load(value)
        except yaml.YAMLError:
            equals = ""
        require(bool(equals), "--set", f"expected FIELD=VALUE, such as people=[2,5], not {assignment!r}.")
    return fields
