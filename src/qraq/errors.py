"""The errors that users are meant to read."""

from collections.abc import Iterable


class QraqError(ValueError):
    """Bad input or a refusal. Commands print the message alone and exit non-zero."""


def require(holds: bool, field: str, reason: str) -> None:
    if not holds:
        raise QraqError(f"{field}: {reason}")


def unknown_choice(what: str, given: object, choices: Iterable[str]) -> QraqError:
    return QraqError(f"There is no {what} called {given!r}. Choose from: {', '.join(choices)}.")
