"""The paper's memory networks: ``base`` uses the last hop, and ``imp`` attends over all hops.

Shapes: B stories, S sentences, L words, K variables, R rooms, d dimensions.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from qraq.episodes.batch import Observation
from qraq.errors import require
from qraq.networks.bags import look_up, row_lookup
from qraq.networks.base import PRICE_FEATURES, Network, Scores, mask, on_plain_cpu, sentence_prices, softmax
from qraq.networks.hop_kernels import Stories, Weights
from qraq.networks.hops import Table, compiled_reading, plain_reading, sentence_vectors
from qraq.networks.names import CanonicalNames
from qraq.story.vocabulary import Vocabulary

_FROM_SUBJECT = "from_subject"


class SentenceEncoder(nn.Module):
    """``m_i = sum_j l_j * A[word_ij]``, plus a time vector for events.

    ``l_j[k] = (1 - j/J) - (k/d)(1 - 2j/J)`` equals ``(1 - k/d) + (j/J)(2k/d - 1)``: one plain sum of words
    and one weighted by ``j/J``. Events older than ``times`` share the oldest time vector.
    """

    ramp: Tensor

    def __init__(self, vocabulary: Vocabulary, width: int, times: int, spread: float) -> None:
        super().__init__()
        # Names start loudest: the first thing to learn is that a name in the question matches the same name.
        scales = torch.tensor([0.1 if word in vocabulary.other else 1.0 for word in vocabulary.words])
        self.words = nn.Parameter(spread * scales[:, None] * torch.randn(len(scales), width))
        self.times = nn.Parameter(spread * 0.3 * torch.randn(times, width))
        self.register_buffer("ramp", torch.arange(1, width + 1) / width, persistent=False)

    def tables(self) -> tuple[Tensor, Tensor]:
        return self.words * (1 - self.ramp), self.words * (2 * self.ramp - 1)

    def pretrain(self, words: Tensor, steps: int) -> None:
        """Train the word vectors so that each word of a sentence can be read back from its vector."""
        decoder = nn.Linear(self.words.shape[1], words.shape[1] * (1 + len(self.words)))
        optimizer = torch.optim.Adam([self.words, *decoder.parameters()], lr=0.01)
        for _ in range(steps):
            sample = words[torch.randint(len(words), (128,))]
            logits = decoder(sentence_vectors(sample, *self.tables())).view(sample.numel(), -1)
            cross_entropy(logits, sample.flatten().long(), ignore_index=0).backward()
            optimizer.step()
            optimizer.zero_grad()
        self.zero_grad()


class Reader(nn.Module):
    """The weights of one reading."""

    def __init__(self, encoder: SentenceEncoder, costs: bool) -> None:
        super().__init__()
        width = encoder.words.shape[1]
        self.encoder = encoder
        self.hop = nn.Linear(width, width, bias=False)
        self.prices = nn.Parameter(0.02 * torch.randn(PRICE_FEATURES, width)) if costs else None

    def weights(self) -> Weights:
        times = self.encoder.times
        prices = times[:0] if self.prices is None else self.prices
        return Weights(*self.encoder.tables(), times, prices, self.hop.weight.T)


class MemoryNetwork(Network):
    """``shared``, ``confidence`` and ``canonical_names`` depart from the paper; docs/agents.md says why.

    With ``costs``, a sentence's vector also holds the prices of its hidden variables.
    """

    rows: Tensor

    def __init__(
        self,
        vocabulary: Vocabulary,
        attend_over_hops: bool = True,
        width: int = 50,
        hops: int = 4,
        times: int = 24,
        spread: float = 0.5,
        pretrain_steps: int = 20,
        shared: bool = False,
        confidence: bool = False,
        canonical_names: bool | str = False,
        costs: bool = False,
    ) -> None:
        super().__init__(vocabulary)
        for name, value in {"width": width, "hops": hops, "times": times}.items():
            require(value >= 1, f"model.network.{name}", "must be at least 1.")
        known = canonical_names in (False, True, _FROM_SUBJECT)
        require(known, "departures.canonical_names", f"must be true, false or {_FROM_SUBJECT}.")
        self.pretrain_steps, self.sees_costs = pretrain_steps, costs
        self.hops, self.attend_over_hops = hops, attend_over_hops
        self.readers: Any = nn.ModuleList(
            Reader(SentenceEncoder(vocabulary, width, times, spread), costs)
            for _ in range(1 if shared else 2)
        )
        self.stop = nn.Linear(width, 1)
        self.answer = nn.Linear(width, len(vocabulary.rooms))
        self.confidence = nn.Parameter(torch.zeros(())) if confidence else None
        self.names = CanonicalNames(vocabulary, canonical_names == _FROM_SUBJECT) if canonical_names else None
        self.first_room = 1 + len(vocabulary.words) - len(vocabulary.rooms)
        self.register_buffer("rows", row_lookup(vocabulary.words), persistent=False)

    def derive(self) -> list[Table]:
        return [Table.of(reader.weights()) for reader in self.readers]

    def _see(self, observation: Observation) -> tuple[Stories, Tensor]:
        """The stories and their rooms, as rows of the table."""
        words, rooms = look_up(self.rows, observation.words), look_up(self.rows, observation.rooms)
        if self.names is not None:
            words, rooms = self.names(words, rooms)
        priced = sentence_prices(observation) if self.sees_costs else None
        priced = (
            observation.costs.new_empty(*words.shape[:2], 0) if priced is None else pad(priced, (0, 0, 1, 0))
        )
        return Stories(words, pad(observation.ages, (1, 0)), priced), rooms

    def attention(self, observation: Observation) -> Tensor:
        """``[B, hops, S]``: where each hop looks, in choosing a query."""
        stories, weights = self._see(observation)[0], self.readers[0].weights()
        return plain_reading(stories, weights, self.hops, self.attend_over_hops)[1]

    def forward(self, observation: Observation) -> Scores:
        (stories, rooms), tables = self._see(observation), self.derived()
        single = on_plain_cpu(rooms) and tables[0].rows.dtype == torch.float32
        how = self.hops, self.attend_over_hops
        if single and stories.words.count_nonzero() == observation.words.count_nonzero():  # all are known
            readings = [compiled_reading(stories, table, *how) for table in tables]
        else:
            readings = [plain_reading(stories, table.weights(), *how)[0] for table in tables]
        asking, answering = readings[0], readings[-1]
        answer = self.answer(answering.state).gather(1, (rooms.long() - self.first_room).clamp_(min=0))
        stop = self.stop(asking.state)[:, 0]
        if self.confidence is not None:
            top = softmax(mask(answer.detach(), observation.rooms)).amax(1)
            stop = stop + _CONFIDENCE_SCALE * self.confidence * top
        return Scores(_pool_by_variable(asking.matches, observation.holds), stop, answer)

    def pretrain(self, words: Tensor) -> None:
        for module in self.modules():
            if isinstance(module, SentenceEncoder):
                module.pretrain(look_up(self.rows, words), self.pretrain_steps)


# The useful multiple is near 10, far for an optimiser whose steps are near 0.005.
_CONFIDENCE_SCALE = 10.0


def _pool_by_variable(matches: Tensor, holds: Tensor) -> Tensor:
    """The paper's softmax is over sentences, so a variable gets the log-sum-exp of those that hold it."""
    peak = matches.detach().amax(1, keepdim=True)
    weights = (matches - peak).clamp(min=-80).exp().contiguous()
    return (holds * weights.unsqueeze(1)).sum(2).clamp(min=1e-36).log() + peak
