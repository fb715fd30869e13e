"""The paper's memory networks: ``base`` uses the last hop, and ``imp`` attends over all hops.

Shapes: B stories, S sentences, L words, K variables, R rooms, d dimensions.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from qraq.episodes.batch import Observation
from qraq.errors import require
from qraq.networks.bags import look_up, row_lookup, sum_rows
from qraq.networks.base import MASKED, PRICE_FEATURES, Network, Scores, mask, sentence_prices, softmax
from qraq.networks.hops import FAST_MEMORY_SIZE, Reading, run_hops
from qraq.networks.names import CanonicalNames
from qraq.story.vocabulary import Vocabulary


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

    def forward(self, words: Tensor, ages: Tensor) -> Tensor:
        """Shapes: the words' rows ``[N, L]`` and ``[N]`` to ``[N, d]``."""
        known, times = len(self.words), len(self.times)
        time_rows = ages.clamp(max=times).add_(known).mul_(ages.sign())
        rows = torch.cat([words, time_rows[:, None]], 1)
        lengths = words.sign().to(self.ramp.dtype) @ self.ramp.new_ones(words.shape[1])
        places = torch.arange(1, rows.shape[1] + 1, device=words.device)
        plain = pad(torch.cat([self.words * (1 - self.ramp), self.times]), (0, 0, 1, 0))
        weighted = pad(self.words * (2 * self.ramp - 1), (0, 0, 1, times))
        return sum_rows(rows, plain, places / lengths.clamp_(min=1)[:, None], weighted)

    def pretrain(self, words: Tensor, steps: int) -> None:
        """Train the word vectors so that each word of a sentence can be read back from its vector."""
        decoder = nn.Linear(self.words.shape[1], words.shape[1] * (1 + len(self.words)))
        optimizer = torch.optim.Adam([self.words, *decoder.parameters()], lr=0.01)
        for _ in range(steps):
            sample = words[torch.randint(len(words), (128,))]
            logits = decoder(self(sample, torch.zeros_like(sample[:, 0]))).view(sample.numel(), -1)
            cross_entropy(logits, sample.flatten().long(), ignore_index=0).backward()
            optimizer.step()
            optimizer.zero_grad()
        self.zero_grad()


class Reader(nn.Module):
    def __init__(self, encoder: SentenceEncoder, hops: int, attend_over_hops: bool, costs: bool) -> None:
        super().__init__()
        width = encoder.words.shape[1]
        self.encoder, self.hops, self.attend_over_hops = encoder, hops, attend_over_hops
        self.hop = nn.Linear(width, width, bias=False)
        self.prices = nn.Parameter(0.02 * torch.randn(PRICE_FEATURES, width)) if costs else None

    def forward(self, words: Tensor, observation: Observation) -> Reading:
        """``words`` are rows of the table. The question stays among the memories, masked, to save a copy."""
        weight = self.hop.weight
        spare = max(0, -(-FAST_MEMORY_SIZE // len(weight)) - words.shape[1])
        words = pad(words, (0, 0, 0, spare)) if spare else words
        memory = self.encoder(words.flatten(0, 1), pad(observation.ages, (1, spare)).flatten())
        if self.prices is not None and (priced := sentence_prices(observation)) is not None:
            memory = memory + pad(priced, (0, 0, 1, spare)).flatten(0, 1).to(memory.dtype) @ self.prices
        absent = (1 - words[..., 0].T.sign()).contiguous() * MASKED
        absent[0] = MASKED
        return run_hops(memory.view(*words.shape[:2], -1), absent, weight, self.hops, self.attend_over_hops)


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
        canonical_names: bool = False,
        costs: bool = False,
    ) -> None:
        super().__init__(vocabulary)
        for name, value in {"width": width, "hops": hops, "times": times}.items():
            require(value >= 1, f"model.network.{name}", "must be at least 1.")
        self.pretrain_steps, self.sees_costs = pretrain_steps, costs
        self.readers = nn.ModuleList(
            Reader(SentenceEncoder(vocabulary, width, times, spread), hops, attend_over_hops, costs)
            for _ in range(1 if shared else 2)
        )
        self.stop = nn.Linear(width, 1)
        self.answer = nn.Linear(width, len(vocabulary.rooms))
        self.confidence = nn.Parameter(torch.zeros(())) if confidence else None
        self.names = CanonicalNames(vocabulary) if canonical_names else None
        self.first_room = 1 + len(vocabulary.words) - len(vocabulary.rooms)
        self.register_buffer("rows", row_lookup(vocabulary.words), persistent=False)

    def forward(self, observation: Observation) -> Scores:
        words, rooms = look_up(self.rows, observation.words), look_up(self.rows, observation.rooms)
        if self.names is not None:
            words, rooms = self.names(words, rooms)
        readings = [reader(words, observation) for reader in self.readers]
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
    matches = matches[:, 1 : 1 + holds.shape[2]]
    peak = matches.detach().amax(1, keepdim=True)
    weights = (matches - peak).clamp(min=-80).exp().contiguous()
    return (holds * weights.unsqueeze(1)).sum(2).clamp(min=1e-36).log() + peak
