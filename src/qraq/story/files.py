"""Problem files: JSON Lines, one problem a line. Labels in a file are never read."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from qraq.errors import QraqError
from qraq.story.problem import CLOSED, Problem, read_problem


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a UTF-8 file that are not blank."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from ((number, line) for number, line in enumerate(file, 1) if line.strip())
    except UnicodeDecodeError:
        raise QraqError(f"{path}: is not UTF-8 text; save it as UTF-8.") from None
    except OSError as error:
        raise QraqError(f"{path}: {error.strerror}.") from None


def from_record(record: Any, place: str = "problem", default_id: str = "") -> Problem:
    if not isinstance(record, Mapping):
        raise QraqError(f"{place}: a problem must be a JSON object.")
    for key in ("context", "events"):
        if not isinstance(record.get(key), list) or not all(isinstance(text, str) for text in record[key]):
            raise QraqError(f'{place}: "{key}" must be a list of sentences.')
    if not isinstance(record.get("question"), str):
        raise QraqError(f'{place}: "question" must be a sentence.')
    truth = record.get("truth") or {}
    if not isinstance(truth, Mapping) or not all(isinstance(value, str | None) for value in truth.values()):
        raise QraqError(f'{place}: "truth" must map variables to names, such as {{"$v": "Ada"}}.')
    # Tables such as Arrow's give every row every key, with null for those that it lacks.
    given = [(variable, value) for variable, value in truth.items() if value is not None]
    costs = {} if record.get("costs") is None else record["costs"]
    if not isinstance(costs, Mapping):
        raise QraqError(f'{place}: "costs" must map variables to costs, such as {{"$v": 5, "$w": "closed"}}.')
    prices = [(variable, cost, place) for variable, cost in costs.items() if cost is not None]
    texts = [*record["context"], *record["events"], record["question"]]
    problem_id = default_id if record.get("id") is None else record["id"]
    return read_problem(texts, given, [place] * (len(texts) + 1), problem_id, costs=prices)


def to_record(problem: Problem) -> dict[str, Any]:
    """A line of a problem file, without labels, that reads back as this problem."""
    *story, question = problem.text().split("\n")
    record = {
        "id": problem.id,
        "context": story[: problem.context_size],
        "events": story[problem.context_size :],
        "question": question,
        "truth": dict(problem.truth),
    }
    costs = {variable: "closed" if cost == CLOSED else cost for variable, cost in problem.costs.items()}
    return record | {"costs": costs} if costs else record


def read_problem_lines(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[Problem]:
    """A problem without an ``id`` is known by its line number."""
    number = 0
    for number, line in lines:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            reason = (
                f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            )
            raise QraqError(f"{path}:{number}: is not one JSON object on one line ({reason}).") from None
        yield from_record(record, f"{path}:{number}", str(number))
    if not number:
        raise QraqError(f"{path}: holds no problems.")


def fingerprint(problems: Iterable[Problem]) -> str:
    """Tells one set of problems from another by their text, truth, costs and order."""
    digest = hashlib.sha256()
    for problem in problems:
        prices = [problem.prices] if any(cost != 1 for cost in problem.costs.values()) else []
        digest.update(json.dumps([problem.text(), sorted(problem.truth.items()), *prices]).encode())
    return digest.hexdigest()[:16]
