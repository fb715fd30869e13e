"""What every network takes and gives."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from qraq.building import Recorded
from qraq.episodes.batch import Observation
from qraq.story.vocabulary import Vocabulary

# Finite, so that a masked action's probability times its log-probability is 0 and not NaN.
MASKED = -1e9
PRICE_FEATURES = 3
_DEAREST = 2.1  # the log of a cost just over 8


class Scores(NamedTuple):
    """Higher is better. The agent masks the actions that are not allowed."""

    query: Tensor  # [B, K] for asking about each variable
    stop: Tensor  # [B] for answering now
    answer: Tensor  # [B, R] for each room


class Network(Recorded, nn.Module):
    """A subclass takes the vocabulary, then the fields under ``model.network`` as keywords."""

    # Whether it needs no embedding for a name, and so takes any number of people, objects and rooms.
    takes_any_names: ClassVar[bool] = False
    # Whether its scores depend on ``Observation.costs`` and ``.closed``.
    sees_costs: bool = False
    _kept: Any = None

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary

    def forward(self, observation: Observation) -> Scores:
        raise NotImplementedError

    def derive(self) -> Any:
        """Whatever ``forward`` needs that follows from the weights alone. Most networks need nothing."""

    def derived(self) -> Any:
        return self.derive() if self._kept is None else self._kept

    @contextmanager
    def same_weights(self) -> Iterator[None]:
        """Within this the weights do not change, so ``derived`` works them out only once."""
        self._kept = self.derive()
        try:
            yield
        finally:
            self._kept = None

    def pretrain(self, words: Tensor) -> None:
        """Learn from unlabelled sentences ``[N, L]`` before training starts. Most networks need not."""


def usual_cost(costs: Tensor) -> Tensor:
    """``[B, 1]``: the geometric mean of a story's open variables' costs, told or not."""
    return (costs.clamp(min=1).log().sum(1) / (costs > 0).sum(1).clamp(min=1)).exp()[:, None]


def prices(observation: Observation) -> Tensor:
    """``[B, K, PRICE_FEATURES]``: a hidden variable's log cost, against 1 and the usual; and if it is closed.

    All are 0 where no cost is stated. They are bounded, so that costs unlike those of training upset nothing.
    """
    logs = observation.costs.clamp(min=1).log()
    both = torch.stack([logs, logs - usual_cost(observation.costs).log()], 2).clamp(-_DEAREST, _DEAREST)
    return torch.cat([both * (observation.variables > 0)[..., None], observation.closed.sign()[..., None]], 2)


def sentence_prices(observation: Observation) -> Tensor | None:
    """``[B, S, PRICE_FEATURES]``, summed over each sentence's variables; None if plainly all 0."""
    costs = observation.costs
    if on_plain_cpu(costs) and costs.max() <= 1 and not observation.closed.any():
        return None
    return observation.holds.mT @ prices(observation)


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
