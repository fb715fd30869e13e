"""Problem files: JSON Lines, one problem a line, or a JSON array. Labels in a file are never read."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from qraq.errors import QraqError
from qraq.story.problem import CLOSED, Problem
from qraq.story.reading import Stated, read_problem

Lines = Iterable[tuple[int, str]]  # with their numbers
_MOST_FAULTS = 50


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a UTF-8 file that are not blank."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield from ((number, line) for number, line in enumerate(file, 1) if line.strip())
    except UnicodeDecodeError:
        raise QraqError(f"{path}: is not UTF-8 text; save it as UTF-8.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise QraqError(f"{path}: is not a whole gzip file.") from None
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
    costs = {} if record.get("costs") is None else record["costs"]
    if not isinstance(costs, Mapping):
        raise QraqError(f'{place}: "costs" must map variables to costs, such as {{"$v": 5, "$w": "closed"}}.')
    texts = [*record["context"], *record["events"], record["question"]]
    problem_id = default_id if record.get("id") is None else record["id"]
    places = [place] * (len(texts) + 1)
    return read_problem(texts, places, _stated(truth, place), _stated(costs, place), problem_id=problem_id)


def _stated(given: Mapping[str, Any], place: str) -> list[Stated]:
    """Tables such as Arrow's give every row every key, with null for those that it lacks."""
    return [
        Stated(str(variable), str(value), place) for variable, value in given.items() if value is not None
    ]


def to_record(problem: Problem) -> dict[str, Any]:
    """A line of a problem file, without labels, that reads back as this problem."""
    *story, question = problem.lines()
    record = {
        "id": problem.id,
        "context": list(filter(None, story[: problem.context_size])),
        "events": list(filter(None, story[problem.context_size :])),
        "question": question,
        "truth": dict(problem.truth),
    }
    costs = {variable: "closed" if cost == CLOSED else cost for variable, cost in problem.costs.items()}
    return record | {"costs": costs} if costs else record


def each_problem(readers: Iterable[Callable[[], Problem]], path: Path) -> Iterator[Problem]:
    """The problems up to the first that cannot be read. The rest are read only to report their faults."""
    faults: dict[str, None] = {}
    ids: dict[str, str] = {}
    for read in readers:
        try:
            problem = read()
            if (name := str(problem.id)) in ids:
                raise problem.error(-2, f'the id "{name}" was used before, at {ids[name]}.')
        except QraqError as error:
            faults |= dict.fromkeys(str(error).split("\n"))
            if len(faults) >= _MOST_FAULTS:
                faults[f"{path}: the rest was not read."] = None
                break
        else:
            if name:
                ids[name] = problem.places[-2]
            if not faults:
                yield problem
    if faults:
        raise QraqError("\n".join(faults))


def _decoded(text: str, path: Path, first_line: int, wanted: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line, reason = first_line + error.lineno - 1, f"{error.msg} at column {error.colno}"
    except (ValueError, RecursionError) as error:
        line, reason = first_line, str(error)
    raise QraqError(f"{path}:{line}: is not {wanted} ({reason}).")


def read_problem_lines(lines: Lines, path: Path) -> Iterator[Problem]:
    """A problem without an ``id`` is known by its line number."""

    def read(number: int, line: str) -> Problem:
        record = _decoded(line.rstrip(), path, number, "one JSON object on one line")
        return from_record(record, f"{path}:{number}", str(number))

    return each_problem((partial(read, *line) for line in lines), path)


def read_json(lines: Lines, path: Path) -> Iterator[Problem]:
    """An array of problems or just one, laid out anyhow. One without an ``id`` is known by position."""
    numbered = dict(lines)
    whole = _decoded("".join(numbered.get(n + 1, "\n") for n in range(max(numbered))), path, 1, "JSON")
    if whole == []:
        raise QraqError(f"{path}: holds no problems.")
    records = enumerate(whole if isinstance(whole, list) else [whole], 1)
    return each_problem((partial(from_record, r, f"{path}: problem {n}", str(n)) for n, r in records), path)


def fingerprint(problems: Iterable[Problem]) -> str:
    """Tells one set of problems from another by their text, truth, costs and order."""
    digest = hashlib.sha256()
    for problem in problems:
        prices = [problem.prices] if any(cost != 1 for cost in problem.costs.values()) else []
        digest.update(json.dumps([problem.text(), sorted(problem.truth.items()), *prices]).encode())
    return digest.hexdigest()[:16]
