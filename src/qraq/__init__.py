"""Stories with hidden names, an exact oracle, and agents that learn what to ask."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from qraq.errors import QraqError

if TYPE_CHECKING:
    from qraq.api import Episode, generate, solve

__all__ = ["Episode", "QraqError", "generate", "solve"]

with suppress(ImportError):
    import gymnasium

    gymnasium.register("QRAQ-v0", "qraq.interactive.environment:QraqEnv")


def __getattr__(name: str) -> Any:
    """The API loads on first use, which keeps numba out of ``qraq --help``."""
    if name not in __all__:
        raise AttributeError(f"module 'qraq' has no attribute {name!r}")
    import qraq.api as api

    return getattr(api, name)
