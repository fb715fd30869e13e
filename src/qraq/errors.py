"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class QraqError(ValueError):
    """Bad input or a refusal. Commands print the message alone and exit non-zero."""

    def __str__(self) -> str:
        return printable(super().__str__())


def require(holds: bool, field: str, reason: str) -> None:
    if not holds:
        raise QraqError(f"{field}: {reason}")


def printable(text: object) -> str:
    """Users' text for a terminal: control characters are spelled out, so that no escape code acts."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(text))


def unknown_choice(what: str, given: object, choices: Iterable[str]) -> QraqError:
    names = list(choices)
    hint = "".join(f" The nearest is {name}." for name in get_close_matches(str(given), names, 1))
    return QraqError(f"There is no {what} called {given!r}. Choose from: {', '.join(names)}.{hint}")
