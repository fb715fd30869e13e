"""The problems that a run is tested on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from qraq.simulator.records import split_problems
from qraq.simulator.spec import DatasetSpec
from qraq.story.problem import Problem
from qraq.story.typed import read_any


@dataclass(frozen=True)
class _ProblemFile:
    """Read again for each pass, so that its size does not matter."""

    path: Path
    limit: int | None

    def __iter__(self) -> Iterator[Problem]:
        return islice(read_any(self.path), self.limit)


def problems_in(source: Path | DatasetSpec, split: str, limit: int | None) -> Iterable[Problem]:
    """The first problems of a file or of a dataset's split, which can be gone through more than once."""
    if isinstance(source, DatasetSpec):
        return list(islice(split_problems(source, split), limit))
    problems = _ProblemFile(source, limit)
    return problems if source.is_file() else list(problems)  # a pipe can be read only once
