"""``qraq solve``."""

import gc
import json
from typing import Annotated

import typer

from qraq.cli.options import File
from qraq.errors import printable


def solve(
    file: File,
    as_json: Annotated[bool, typer.Option("--json", help="One line a problem.")] = False,
    plain: Annotated[bool, typer.Option("--explain", help="Show each sentence in its plain form.")] = False,
) -> None:
    """Show the possible answers, and which variables are worth asking about."""
    gc.set_threshold(100_000)  # or a tenth of the time goes on looking for cycles, mostly in numba's imports
    from qraq.oracle.explanation import explain
    from qraq.oracle.solution import Solution
    from qraq.story.summary import cast_lines, plain_lines
    from qraq.story.typed import read_any

    encode = json.JSONEncoder(ensure_ascii=False).encode
    for number, problem in enumerate(read_any(file)):
        solution = Solution(problem)
        if as_json:
            fields = ({"id": problem.id} if problem.id != "" else {}) | solution.labels()
            fields |= {"plain_forms": problem.plain_text().split("\n")} if plain else {}
            line = encode(fields)
            print(line if line.isprintable() else json.dumps(fields))
        else:
            cast = solution.numbering
            people = [person for person in cast.people if person not in cast.strangers]
            lines = [*cast_lines(problem, people, cast.objects, cast.unplaced)]
            lines += plain_lines(problem) if plain else []
            name = f"{problem.id}: ".replace("\n", "\\n") * (problem.id != "")
            print("\n" * bool(number) + printable(name + "\n".join([explain(solution), *lines])))
