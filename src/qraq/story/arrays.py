"""Many labelled problems as arrays, the form in which they are simulated and played."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.story.wordings import FIELDS

# A sentence as a row of numbers: its wording (for the oracle, its kind), then its fields.
WORDING = KIND = 0
WHO, WHAT, ORIGIN, ROOM, NAME = range(1, len(FIELDS) + 1)
ROW = len(FIELDS) + 1


class ProblemArrays(NamedTuple):
    """Shapes: N problems, S sentences, K variables and R rooms, padded with 0.

    Variables and rooms are in order of appearance. A set of variables is a bit mask.
    """

    sentences: NDArray[np.int32]  # [N, 1 + S, ROW] wording and word ids; the question comes first
    ages: NDArray[np.int32]  # [N, S] 1 for the last event, 2 for the one before; 0 for context
    variables: NDArray[np.int32]  # [N, K] word ids
    values: NDArray[np.int32]  # [N, K] word ids of the true values; a closed variable's own
    costs: NDArray[np.int32]  # [N, K] 0 for a closed variable
    rooms: NDArray[np.int32]  # [N, R] word ids; then "cannot tell", if the story has a closed variable
    possible: NDArray[np.bool_]  # [N, R] the possible answers before any query
    answer: NDArray[np.int32]  # [N] index into rooms
    relevance: NDArray[np.uint16]  # [N, 2^K] the relevant set, for each set of revealed variables
    best: NDArray[np.uint16]  # [N, 2^K] the best queries wherever best queries lead; [N, 0] if not planned
    depth: NDArray[np.int32]  # [N]

    @classmethod
    def blank(
        cls, count: int, sentences: int, variables: int, rooms: int, planned: bool = False
    ) -> "ProblemArrays":
        variables = max(variables, 1)  # an empty dimension would break every reduction over queries
        return cls(
            sentences=np.zeros((count, 1 + sentences, ROW), np.int32),
            ages=np.zeros((count, sentences), np.int32),
            variables=np.zeros((count, variables), np.int32),
            values=np.zeros((count, variables), np.int32),
            costs=np.zeros((count, variables), np.int32),
            rooms=np.zeros((count, rooms), np.int32),
            possible=np.zeros((count, rooms), np.bool_),
            answer=np.zeros(count, np.int32),
            relevance=np.zeros((count, 1 << variables), np.uint16),
            best=np.zeros((count, planned << variables), np.uint16),
            depth=np.zeros(count, np.int32),
        )

    @classmethod
    def join(cls, parts: "list[ProblemArrays]") -> "ProblemArrays":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def size(self) -> int:
        return len(self.depth)

    def take(self, index: slice | NDArray[np.integer]) -> "ProblemArrays":
        return ProblemArrays._make(array[index] for array in self)
