"""From a resolved config to the objects that it names."""

import importlib
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import torch

from qraq.agents.base import Agent
from qraq.episodes.rules import Rewards
from qraq.errors import QraqError, require, unknown_choice
from qraq.networks.base import Network
from qraq.story.vocabulary import Vocabulary

Built = TypeVar("Built")
_ACCEPTS: dict[type, tuple[tuple[type, ...], str]] = {
    bool: ((bool,), "true or false"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
}


def construct(place: str, target: Callable[..., Built], fields: dict[str, Any], *arguments: Any) -> Built:
    """Call ``target``, naming the config field at fault if one is unknown or unlike its default."""
    parameters = inspect.signature(target).parameters
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters.values())
    for name, value in fields.items():
        if name not in parameters and not takes_any:
            raise unknown_choice(f"field of {place}", name, list(parameters)[len(arguments) :])
        if name in parameters and parameters[name].annotation in _ACCEPTS:
            types, expected = _ACCEPTS[parameters[name].annotation]
            require(type(value) in types, f"{place}.{name}", f"must be {expected}, not {value!r}.")
    try:
        return target(*arguments, **fields)
    except QraqError:
        raise
    except (TypeError, ValueError) as error:
        raise QraqError(f"{place}: {error}") from None


def _instantiate(place: str, node: dict[str, Any], base: type[Built], *arguments: Any) -> Built:
    """Unlike Hydra's, this builds only subclasses of ``base``: a checkpoint must not run commands."""
    module, _, name = node["_target_"].rpartition(".")
    try:
        target = getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, ValueError) as error:
        raise QraqError(f"{place}._target_: cannot import {node['_target_']} ({error}).") from None
    require(
        inspect.isclass(target) and issubclass(target, base),
        f"{place}._target_",
        f"must be a {base.__name__}.",
    )
    built: Built = construct(place, target, {k: v for k, v in node.items() if k != "_target_"}, *arguments)
    return built


def build_agent(config: dict[str, Any], vocabulary: Vocabulary) -> Agent:
    rewards = construct(
        "reward", Rewards, {k: v for k, v in (config["reward"] or {}).items() if k != "curriculum"}
    )
    network = _instantiate("model.network", config["model"]["network"], Network, vocabulary)
    return _instantiate("model.learner", config["model"]["learner"], Agent, network, rewards)


def optimizer_factory(config: dict[str, Any]) -> Callable[..., torch.optim.Optimizer]:
    return partial(_instantiate, "optimizer", config["optimizer"], torch.optim.Optimizer)
