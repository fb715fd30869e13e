"""Stories with hidden names, an exact oracle, and agents that learn what to ask."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from qraq.errors import QraqError

if TYPE_CHECKING:
    from qraq.fronts.api import Episode, generate, solve

__all__ = ["Episode", "QraqError", "generate", "solve"]

with suppress(ImportError):
    import gymnasium

    gymnasium.register("QRAQ-v0", "qraq.fronts.environment:QraqEnv")


def __getattr__(name: str) -> Any:
    """The API loads on first use, which keeps numba out of ``qraq --help``."""
    if name not in __all__:
        raise AttributeError(f"module 'qraq' has no attribute {name!r}")
    from qraq.fronts import api

    return getattr(api, name)
