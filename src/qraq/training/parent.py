"""``init_from``: starting a run from the weights of another."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from torch import Tensor

from qraq.agents.base import Agent
from qraq.errors import QraqError, printable, require
from qraq.overrides import by_key
from qraq.runs.identity import describe_checkpoint, read_config
from qraq.story.vocabulary import CANNOT_TELL, Vocabulary
from qraq.training.checkpoint import load_agent

_IN_A_MODEL_S_NAME = ("_target_", "attend_over_hops")


def _weights(config: dict[str, Any]) -> Path:
    """A run that is under way no longer needs its parent, which may have changed or gone."""
    last = Path(config["run_dir"], "checkpoints", "last.ckpt")
    begun = last.exists() and read_config(last.parents[1]).get("init_from") == config["init_from"]
    return last if begun else Path(str(config["init_from"]))


def with_parent(config: dict[str, Any]) -> dict[str, Any]:
    """The config, saying where it starts. Its network is the parent's, but for fields that were typed."""
    if config["init_from"] is None:
        return config
    path = _weights(config)
    agent, trained = load_agent(path, config["trust"])
    own, network = config["model"]["network"], dict(trained["model"]["network"])
    if any(own.get(field) != network.get(field, own.get(field)) for field in _IN_A_MODEL_S_NAME):
        names = f"{trained['model']['name']}, whose network is not that of {config['model']['name']}"
        raise QraqError(f"init_from: {path} holds {names}. Choose a model with the same network.")
    typed = [key for key in by_key(config["overrides"]) if key.startswith(("model.network.", "departures."))]
    # A departure is named after the field that it sets.
    network |= {field: value for field, value in own.items() if any(field in key for key in typed)}
    if changed := [field for field in network | own if own.get(field) != network.get(field)]:
        print(printable(f"The network keeps its checkpoint's {', '.join(changed)}."), file=sys.stderr)
    parent = describe_checkpoint(path, trained) | {"saw_labels": agent.saw_labels}
    if path != Path(str(config["init_from"])):
        parent = trained["parent"]
    return config | {"model": config["model"] | {"network": network}, "parent": parent}


def inherit(config: dict[str, Any], vocabulary: Vocabulary) -> Agent:
    """An agent with its parent's weights. Words, and parts, that the parent lacks start afresh."""
    parent, _ = load_agent(_weights(config), config["trust"])
    old = parent.network.vocabulary
    both = {kind: [*words, *getattr(vocabulary, kind)] for kind, words in asdict(old).items()}
    both["rooms"].sort(key=CANNOT_TELL.__eq__)
    new = Vocabulary(**{kind: list(dict.fromkeys(words)) for kind, words in both.items()})
    agent = Agent.from_config(config, new)
    own = agent.state_dict()
    for name, weights in parent.state_dict().items():
        if name.startswith("network.") or (type(agent) is type(parent) and name in own):
            fits = name in own and _copy(weights, own[name], old, new)
            require(fits, "init_from", f"its {name} does not fit the network that this command asks for.")
    if parent.saw_labels is not False:
        agent.saw_labels = agent.saw_labels or parent.saw_labels
    return agent


def _copy(source: Tensor, target: Tensor, old: Vocabulary, new: Vocabulary) -> bool:
    """A table whose last rows stand for words may have grown, and each word then keeps its row's values."""
    if source.shape == target.shape:
        target.copy_(source)
        return True
    for before, after in ((old.words, new.words), (old.other, new.other), (old.rooms, new.rooms)):
        first = len(source) - len(before)
        if first >= 0 and target.shape == (first + len(after), *source.shape[1:]):
            target[[*range(first), *(first + after.index(word) for word in before)]] = source
            return True
    return False
