"""``qraq solve``."""

import json
from typing import Annotated

import typer

from qraq.cli.options import File


def solve(
    file: File, as_json: Annotated[bool, typer.Option("--json", help="One line a problem.")] = False
) -> None:
    """Show the possible answers, and which variables are worth asking about."""
    from qraq.oracle.explanation import explain
    from qraq.oracle.solution import Solution
    from qraq.story.typed import read_any

    for number, problem in enumerate(read_any(file)):
        solution = Solution(problem)
        if as_json:
            named = {"id": problem.id} if problem.id != "" else {}
            print(json.dumps(named | solution.labels(), ensure_ascii=False))
        else:
            print("\n" * bool(number) + f"{problem.id}: " * (problem.id != "") + explain(solution))
