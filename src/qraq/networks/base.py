"""What every network takes and gives."""

from typing import ClassVar, NamedTuple

from torch import Tensor, nn

from qraq.episodes.batch import Observation
from qraq.story.vocabulary import Vocabulary

# Finite, so that a masked action's probability times its log-probability is 0 and not NaN.
MASKED = -1e9


class Scores(NamedTuple):
    """Higher is better. The agent masks the actions that are not allowed."""

    query: Tensor  # [B, K] for asking about each variable
    stop: Tensor  # [B] for answering now
    answer: Tensor  # [B, R] for each room


class Network(nn.Module):
    """A subclass takes the vocabulary, then the fields under ``model.network`` as keywords."""

    # Whether it needs no embedding for a name, and so takes any number of people, objects and rooms.
    takes_any_names: ClassVar[bool] = False

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary

    def forward(self, observation: Observation) -> Scores:
        raise NotImplementedError

    def pretrain(self, words: Tensor) -> None:
        """Learn from unlabelled sentences ``[N, L]`` before training starts. Most networks need not."""


def mask(scores: Tensor, words: Tensor) -> Tensor:
    return scores.masked_fill(words == 0, MASKED)


def softmax(scores: Tensor) -> Tensor:
    """Over the last of two dimensions. For rows this short, going down columns is several times faster."""
    return scores.T.softmax(0).T


def log_softmax(scores: Tensor) -> Tensor:
    return scores.T.log_softmax(0).T
