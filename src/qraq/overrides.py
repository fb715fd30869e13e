"""Reading Hydra's overrides."""

from collections.abc import Iterable


def by_key(overrides: Iterable[str]) -> dict[str, str]:
    """``["+a.b=1"]`` as ``{"a.b": "1"}``."""
    return {key.lstrip("+"): value for key, _, value in (override.partition("=") for override in overrides)}
