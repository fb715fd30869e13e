"""Reading Hydra's overrides."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from qraq.errors import QraqError

_KNOWN_ELSEWHERE_AS = {"checkpoint": "init_from", "ckpt_path": "resume", "learning_rate": "lr"}
_KNOWN_ELSEWHERE_AS |= {"budgets": "episodes", "batch_sizes": "batch_size"}


def by_key(overrides: Iterable[str]) -> dict[str, str]:
    """``["+a.b=1"]`` as ``{"a.b": "1"}``."""
    return {key.lstrip("+"): value for key, _, value in (override.partition("=") for override in overrides)}


def unknown_key(
    key: str, real: Iterable[str], fault: str = "nothing in this run reads such a setting"
) -> QraqError:
    meant = _KNOWN_ELSEWHERE_AS.get(key.split(".")[0], key)

    def likeness(other: str) -> float:
        last = SequenceMatcher(None, meant.split(".")[-1], other.split(".")[-1]).ratio()
        return 2 * last + SequenceMatcher(None, meant, other).ratio()

    nearest = max(real, key=likeness, default=None)
    hint = f" The nearest real key is {nearest}." if nearest else ""
    return QraqError(f"{key}: {fault}.{hint}")
