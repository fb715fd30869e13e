"""From settings to objects and back, with errors that name the setting at fault."""

import importlib
import inspect
import sys
from collections.abc import Callable, Collection, Mapping
from typing import Any, Self, TypeVar

from qraq.errors import QraqError, require
from qraq.overrides import unknown_key

Built = TypeVar("Built")


def whole_number(name: str, value: Any, least: int = -(2**63), most: int = 2**63 - 1) -> int:
    """Takes ``1e6`` too, which Hydra reads as a float."""
    whole = type(value) is int or (type(value) is float and value.is_integer())
    require(whole, name, f"must be a whole number, not {value!r}.")
    require(value >= least, name, f"must be at least {least}, not {value}.")
    require(value <= most, name, f"must be at most {most}, not {value}.")
    return int(value)


def _checked(name: str, value: Any, kind: object) -> Any:
    if kind is bool:
        require(type(value) is bool, name, f"must be true or false, not {value!r}.")
    if kind is float:
        finite = type(value) in (int, float) and abs(value) < 1e38  # single precision; NaN fails too
        require(finite, name, f"must be a finite number, not {value!r}.")
    return whole_number(name, value) if kind is int else value


def construct(place: str, target: Callable[..., Built], fields: Mapping[str, Any], *arguments: Any) -> Built:
    """Call ``target`` with the settings under ``place``. Each must be a parameter, and of its type."""
    require(isinstance(fields, Mapping), place, f"must be a section of settings, not {fields!r}.")
    parameters = inspect.signature(target.__init__ if inspect.isclass(target) else target).parameters
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters.values())
    names = list(parameters)[len(arguments) + inspect.isclass(target) :]
    prefix, checked = place and f"{place}.", dict(fields)
    for name, value in fields.items():
        if name in names:
            checked[name] = _checked(prefix + name, value, parameters[name].annotation)
        elif not takes_any:
            raise unknown_key(prefix + name, [prefix + each for each in names])
    try:
        return target(*arguments, **checked)
    except QraqError:
        raise
    except Exception as error:  # libraries refuse an argument with errors of every kind
        raise QraqError(f"{place}: {error}") from None


def find_class(place: str, node: Any, base: type[Built], trust: Collection[str] | None = None) -> type[Built]:
    """The subclass of ``base`` that a config node names.

    Importing runs code, so with ``trust`` a module must be ours, listed, or already imported by the user.
    """
    require(isinstance(node, Mapping) and "_target_" in node, place, "must name a class as its _target_.")
    module, _, name = str(node["_target_"]).rpartition(".")
    require(
        trust is None or module in trust or module in sys.modules or module.startswith("qraq."),
        place,
        f"needs the module {module}, and importing it would run its code. If you trust it, say so: "
        f"trust=[{module}] for train.py and evaluate.py, or --trust {module} for qraq.",
    )
    try:
        loaded = importlib.import_module(module)
        # A package's lazy attributes could import more.
        target = getattr(loaded, name) if trust is None else vars(loaded)[name]
    except (ImportError, AttributeError, KeyError, ValueError) as error:
        raise QraqError(f"{place}._target_: cannot import {node['_target_']} ({error}).") from None
    valid = inspect.isclass(target) and issubclass(target, base)
    require(valid, f"{place}._target_", f"must be a {base.__name__}.")
    return target


def instantiate(
    place: str, node: Any, base: type[Built], *arguments: Any, trust: Collection[str] | None = None
) -> Built:
    """Unlike Hydra's, this builds only subclasses of ``base``: a checkpoint must not run commands."""
    target = find_class(place, node, base, trust)
    fields = {name: value for name, value in node.items() if name not in ("_target_", "_partial_")}
    return construct(place, target, fields, *arguments)


class Recorded:
    """Remembers its class and arguments as a config node, so that a checkpoint can say how to build it."""

    node: dict[str, Any]

    def __new__(cls, *arguments: Any, **fields: Any) -> Self:
        self = super().__new__(cls)
        given = dict(zip(list(inspect.signature(cls.__init__).parameters)[1:], arguments, strict=False))
        own = {k: v for k, v in (given | fields).items() if k not in ("vocabulary", "network", "rewards")}
        self.node = {"_target_": f"{cls.__module__}.{cls.__name__}", **own}
        return self
