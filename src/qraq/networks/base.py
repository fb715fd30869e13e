"""What every network takes and gives."""

from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from qraq.episodes.batch import Observation
from qraq.story.vocabulary import Vocabulary

# Finite, so that a masked action's probability times its log-probability is 0 and not NaN.
MASKED = -1e9
PRICE_FEATURES = 2


class Scores(NamedTuple):
    """Higher is better. The agent masks the actions that are not allowed."""

    query: Tensor  # [B, K] for asking about each variable
    stop: Tensor  # [B] for answering now
    answer: Tensor  # [B, R] for each room


class Network(nn.Module):
    """A subclass takes the vocabulary, then the fields under ``model.network`` as keywords."""

    # Whether it needs no embedding for a name, and so takes any number of people, objects and rooms.
    takes_any_names: ClassVar[bool] = False
    # Whether its scores depend on ``Observation.costs`` and ``.closed``.
    sees_costs: bool = False

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary

    def forward(self, observation: Observation) -> Scores:
        raise NotImplementedError

    def pretrain(self, words: Tensor) -> None:
        """Learn from unlabelled sentences ``[N, L]`` before training starts. Most networks need not."""


def prices(observation: Observation) -> Tensor:
    """``[B, K, PRICE_FEATURES]``: each hidden variable's log cost, and whether it is closed.

    Both are 0 for a cost of 1, so a story that states no cost reads as if there were no such thing.
    """
    log_costs = observation.costs.clamp(min=1).log() * (observation.variables > 0)
    return torch.stack([log_costs, (observation.closed > 0).to(log_costs.dtype)], 2)


def sentence_prices(observation: Observation) -> Tensor | None:
    """``[B, S, PRICE_FEATURES]``, summed over each sentence's variables; None if plainly all 0."""
    features = prices(observation)
    if on_plain_cpu(features) and not features.any():
        return None
    return observation.holds.mT @ features


def on_plain_cpu(tensor: Tensor) -> bool:
    """Whether its values can be read for nothing: no device to wait for, and no graph being compiled."""
    return tensor.is_cpu and not torch.compiler.is_compiling()


def mask(scores: Tensor, words: Tensor) -> Tensor:
    return scores.masked_fill(words == 0, MASKED)


def softmax(scores: Tensor) -> Tensor:
    """Over the last of two dimensions. For rows this short, going down columns is several times faster."""
    return scores.T.softmax(0).T


def log_softmax(scores: Tensor) -> Tensor:
    return scores.T.log_softmax(0).T
