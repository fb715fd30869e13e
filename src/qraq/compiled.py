"""The numba decorator of the oracle and the simulator."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

from qraq.paths import PACKAGE

Function = TypeVar("Function", bound=Callable[..., Any])
_CONSTANTS = ("arrays.py", "vocabulary.py", "wordings.py")  # numba freezes the constants that a kernel reads


def _cache_folder() -> str:
    """numba misses edits to a kernel's helpers in other files, so the cache is named after all of them."""
    digest = hashlib.sha256((PACKAGE / "compiled.py").read_bytes())
    for folder in ("story", "world", "oracle", "simulator", "networks"):
        for source in sorted((PACKAGE / folder).glob("*.py")):
            if b"@kernel" in (text := source.read_bytes()) or source.name in _CONSTANTS:
                digest.update(text)
    return str(user_cache_path("qraq") / digest.hexdigest()[:16])


_CACHE = _cache_folder()
_OPTIONS: dict[str, Any] = {"cache": True, "error_model": "numpy", "forceinline": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing.

    Such a function needs no reference counts, which would otherwise cost more than its own work.
    """
    config: Any = numba.config
    users_cache, config.CACHE_DIR = config.CACHE_DIR, _CACHE
    try:
        return cast(Function, numba.njit(**_OPTIONS)(function))
    finally:
        config.CACHE_DIR = users_cache
