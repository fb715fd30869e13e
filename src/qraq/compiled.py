"""The numba decorators of the world, the oracle and the simulator."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import intrinsic
from platformdirs import user_cache_path

from qraq.paths import PACKAGE

Function = TypeVar("Function", bound=Callable[..., Any])
_CONSTANTS = ("arrays.py", "vocabulary.py", "wordings.py")  # kernels freeze these
_NUMBA: Any = numba.config
_JIT: Any = numba.njit
INLINED: Any = {"forceinline": True, "_nrt": False}  # the options of a kernel that is overloaded by type


def _cache_folder() -> Path:
    """numba misses edits to a kernel's helpers in other files, so the cache is named after all of them."""
    digest = hashlib.sha256((PACKAGE / "compiled.py").read_bytes())
    for folder in ("story", "world", "oracle", "simulator", "episodes", "networks"):
        for source in sorted((PACKAGE / folder).glob("*.py")):
            if b"qraq.compiled" in (text := source.read_bytes()) or source.name in _CONSTANTS:
                digest.update(text)
    root = Path(_NUMBA.CACHE_DIR) / "qraq" if _NUMBA.CACHE_DIR else user_cache_path("qraq")
    return root / digest.hexdigest()[:16]


_CACHE = _cache_folder()


class _DispensableCache(FunctionCache):
    """A damaged file or a full disk costs a compilation, and nothing more."""

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # damage can surface as nearly any error
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)


def _compile(function: Function, inline: bool, nogil: bool = False) -> Function:
    """Compile a function that allocates nothing.

    Such a function needs no reference counts, which would otherwise cost more than its own work.
    """
    compiled: Any = _JIT(error_model="numpy", forceinline=inline, nogil=nogil, _nrt=False)(function)
    users_cache, _NUMBA.CACHE_DIR = _NUMBA.CACHE_DIR, str(_CACHE)
    try:
        with suppress(RuntimeError):  # numba found nowhere to write
            # Any other folder that numba falls back on would miss edits.
            if Path((cache := _DispensableCache(function)).cache_path).is_relative_to(_CACHE):
                compiled._cache = cache
    finally:
        _NUMBA.CACHE_DIR = users_cache
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile a function into each of its callers."""
    return _compile(function, inline=True)


def standalone_kernel(function: Function) -> Function:
    """Compile a function once, for one that is large or calls itself."""
    return _compile(function, inline=False)


def concurrent_kernel(function: Function) -> Function:
    """Compile a function that several threads can run at once."""
    return _compile(function, inline=False, nogil=True)


@partial(cast, Any)
@intrinsic
def trailing_zeros(context: Any, bits: Any) -> Any:
    """The place of the lowest set bit, inside a kernel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, False))

    return bits(bits), generate
