"""The Python API. A problem is a story as text, or a record as in a problem file."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from qraq.building import construct
from qraq.episodes.rules import Rewards
from qraq.episodes.single import Game
from qraq.errors import require
from qraq.llm.dialogue import Dialogue
from qraq.llm.prompts import load_prompt
from qraq.oracle.solution import Solution
from qraq.simulator.records import records
from qraq.simulator.spec import load_spec
from qraq.simulator.stream import ProblemStream
from qraq.story.files import from_record
from qraq.story.typed import read_story


def generate(
    data: str = "alias", count: int = 1, seed: int = 0, split: str = "train", **fields: Any
) -> Iterator[dict[str, Any]]:
    """Labelled problems from a dataset, with any of its ``fields`` replaced."""
    require(type(count) is int and count >= 0, "count", f"must be a whole number, at least 0, not {count!r}.")
    return records(ProblemStream(load_spec(data, **fields), split, seed), count)


def solution_of(problem: str | Mapping[str, Any]) -> Solution:
    if isinstance(problem, str):
        return Solution(read_story(enumerate(problem.splitlines(), 1), "story"))
    return Solution(from_record(problem))


def solve(problem: str | Mapping[str, Any]) -> dict[str, Any]:
    """What the oracle says before any query, with ``depth`` and ``answer`` if the truth gives them."""
    return solution_of(problem).labels()


class Episode(Dialogue):
    """A problem as a conversation, with the paper's rewards unless others are given.

    ``prompt`` is ``full``, ``short`` or a template file.
    """

    def __init__(
        self, problem: str | Mapping[str, Any], prompt: str | Path = "full", **rewards: float
    ) -> None:
        super().__init__(
            Game.of(solution_of(problem)), construct("reward", Rewards, rewards), load_prompt(prompt)
        )
