"""The rules that every episode follows. They take Python numbers and tensors alike."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from qraq.errors import require

SPARE_TURNS = 3
WASTED_TURN_COST = 1  # of an unreadable turn, or a query for a closed or unknown variable


def ask(revealed: Any, relevant: Any, bit: Any) -> tuple[Any, Any]:
    """The revealed set after a query for the variable ``bit``, and whether that query was good."""
    return revealed | bit, relevant & bit != 0


def is_settled(relevant: Any) -> Any:
    """While the answer is open, some variable is relevant."""
    return relevant == 0


@dataclass(frozen=True)
class Rewards:
    """The defaults are the paper's. A query earns ``query`` times its cost."""

    right: float = 1.0
    wrong: float = -5.0
    query: float = -0.05

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            valid = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
            require(valid, f"reward.{name}", f"must be a finite number, not {value!r}.")
        require(self.right > self.wrong, "reward.right", "must be more than reward.wrong.")

    def for_answer(self, correct: Any) -> Any:
        return self.wrong + (self.right - self.wrong) * correct

    def total(self, correct: Any, cost: Any, query: Any = None) -> Any:
        """The return of an episode, or of what is left of one. A warm phase passes its own ``query``."""
        return self.for_answer(correct) + (self.query if query is None else query) * cost
