"""The rules that every episode follows. They take Python numbers and tensors alike."""

from dataclasses import dataclass
from typing import Any

from qraq.errors import require

SPARE_TURNS = 3


def ask(revealed: Any, relevant: Any, bit: Any) -> tuple[Any, Any]:
    """The revealed set after a query for the variable ``bit``, and whether that query was good."""
    return revealed | bit, relevant & bit != 0


def is_settled(relevant: Any) -> Any:
    """While the answer is open, some variable is relevant."""
    return relevant == 0


@dataclass(frozen=True)
class Rewards:
    """The defaults are the paper's."""

    right: float = 1.0
    wrong: float = -5.0
    query: float = -0.05

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            require(type(value) in (int, float), f"reward.{name}", f"must be a number, not {value!r}.")
        require(self.right > self.wrong, "reward.right", "must be more than reward.wrong.")

    def for_answer(self, correct: Any) -> Any:
        return self.wrong + (self.right - self.wrong) * correct
