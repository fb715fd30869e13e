"""The problems that a run is tested on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import Any

from qraq.simulator.records import split_problems
from qraq.simulator.spec import DatasetSpec, describe
from qraq.story.files import fingerprint
from qraq.story.problem import Problem
from qraq.story.typed import read_any


@dataclass
class ProblemSet:
    """The first problems of a file or of a dataset's split. Nothing is read until it is needed."""

    source: Path | DatasetSpec
    split: str = "test"
    limit: int | None = None

    def __iter__(self) -> Iterator[Problem]:
        # A file may be of any size, so each pass reads it again. Drawing is slow, and a pipe is read once.
        return self._read() if isinstance(self.source, Path) and self.source.is_file() else iter(self._kept)

    def _read(self) -> Iterator[Problem]:
        source = self.source
        return islice(
            read_any(source) if isinstance(source, Path) else split_problems(source, self.split), self.limit
        )

    @cached_property
    def _kept(self) -> list[Problem]:
        return list(self._read())

    @cached_property
    def _survey(self) -> tuple[str, int]:
        numbers = count()
        return fingerprint(problem for problem, _ in zip(self, numbers, strict=False)), next(numbers)

    @property
    def fingerprint(self) -> str:
        return self._survey[0]

    @property
    def size(self) -> int:
        return self._survey[1]

    def description(self) -> dict[str, Any]:
        """For ``metrics.json``."""
        if isinstance(self.source, Path):
            named = {"data": self.source.name, "problem_file": str(self.source.absolute())}
        else:
            named = describe(self.source) | {"split": self.split}
        return named | {"limit": self.limit, "fingerprint": self.fingerprint}
