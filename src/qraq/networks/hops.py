"""A memory network's reading, from a story's words to its final state ``u`` and each ``u . m_i``.

    m_i = sum_j (plain[word_ij] + (j/J) by_place[word_ij]) + times[age_i] + prices_i P
    p_h = softmax_i(u_{h-1} . m_i)        u_h = tanh(H (sum_i p_hi m_i + u_{h-1}))        u_0 = q
    base: u = u_K                         imp: u = sum_h z_h u_h,  z = softmax_h(q . u_h)

``plain_reading`` says this in torch, for any device. ``compiled_reading`` is several times faster, and takes
single precision on the CPU, with row 0 as padding only. In the plain one, row 0 may also be an unknown word,
which adds nothing, and no hop attends to a sentence that opens with one.

Shapes: B stories, S sentences with the question first, L words, d dimensions.
"""

from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, pad

from qraq.networks import hop_kernels
from qraq.networks.base import MASKED
from qraq.networks.hop_kernels import Stories, Trace, Weights
from qraq.networks.lanes import LANES, WIDEST

_CHUNK = 16  # stories


class Reading(NamedTuple):
    state: Tensor  # [B, d]
    matches: Tensor  # [B, S - 1], 0 for padding


def sentence_vectors(words: Tensor, plain: Tensor, by_place: Tensor) -> Tensor:
    """Shapes: the words' rows ``[N, L]`` to ``[N, d]``."""
    present, rows = words.sign().to(plain.dtype), (words - 1).clamp(min=0)
    places = torch.arange(1, 1 + words.shape[1], device=words.device)
    along = present * places / present.sum(1, keepdim=True).clamp(min=1)
    first, second = (
        embedding_bag(rows, table, mode="sum", per_sample_weights=scales)
        for table, scales in ((plain, present), (by_place, along))
    )
    return first + second


def _attend(memory: Tensor, probe: Tensor, absent: Tensor | float = 0.0) -> tuple[Tensor, Tensor]:
    shares = ((memory * probe[:, None]).sum(2) + absent).softmax(1)
    return (shares[..., None] * memory).sum(1), shares


def plain_reading(stories: Stories, weights: Weights, hops: int, over_hops: bool) -> tuple[Reading, Tensor]:
    """Also gives the attention, ``[B, hops, S - 1]``."""
    words, ages, prices = stories
    vectors = sentence_vectors(words.flatten(0, 1), weights.plain, weights.by_place).view(*ages.shape, -1)
    vectors = vectors + pad(weights.times, (0, 0, 1, 0))[ages.long().clamp(max=len(weights.times))]
    if prices.shape[2]:
        vectors = vectors + prices @ weights.prices
    states, memory, attention = [vectors[:, 0]], vectors[:, 1:], []
    absent = (words[:, 1:, 0] == 0) * MASKED
    for _ in range(hops):
        read, shares = _attend(memory, states[-1], absent)
        states.append(((read + states[-1]) @ weights.hop).tanh())
        attention.append(shares)
    final = _attend(torch.stack(states[1:], 1), states[0])[0] if over_hops else states[-1]
    return Reading(final, (memory * final[:, None]).sum(2)), torch.stack(attention, 1)


class Table(NamedTuple):
    """A network's ``Weights``, one above another and padded, so that one gradient serves them all."""

    rows: Tensor
    sizes: list[int]

    @classmethod
    def of(cls, weights: Weights) -> "Table":
        return cls(pad(torch.cat(weights), (0, -len(weights.hop) % WIDEST)), [len(part) for part in weights])

    def weights(self) -> Weights:
        return Weights(*self.rows[:, : self.sizes[-1]].contiguous().split(self.sizes))


def compiled_reading(stories: Stories, table: Table, hops: int, over_hops: bool) -> Reading:
    arrays = Stories(*(part.contiguous().numpy() for part in stories))
    final, matches = _Compiled.apply(table.rows, table.sizes, arrays, hops, over_hops)
    return Reading(final[:, : table.sizes[-1]], matches[:, 1:])


def _split(rows: Tensor, sizes: list[int]) -> Weights:
    array = rows.detach().numpy()
    return Weights(*(array[start:stop] for start, stop in pairwise(accumulate(sizes, initial=0))))


@lru_cache(maxsize=4)
def _scratch(sentences: int, hops: int, width: int) -> tuple[Trace, Trace]:
    """A trace and its gradient. Kernels hold the interpreter's lock, so threads can share them."""
    shapes = [(_CHUNK, sentences, width), (_CHUNK, 1 + hops, width), (hops, _CHUNK, width), (_CHUNK, width)]
    shapes += [(_CHUNK, 1 + hops, LANES * (1 + max(sentences, hops) // LANES)), (_CHUNK, width)]
    # torch aligns its memory to the cache's lines, and numpy does not.
    trace, of = (
        Trace(*(torch.zeros(shape, dtype=torch.float32).numpy() for shape in shapes)) for _ in range(2)
    )
    return trace, of


class _Compiled(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, rows: Tensor, sizes: list[int], stories: Stories, hops: int, over_hops: bool
    ) -> tuple[Tensor, Tensor]:
        size, sentences = stories.ages.shape
        final, matches = rows.new_zeros(size, rows.shape[1]), rows.new_zeros(size, sentences)
        trace, _ = _scratch(sentences, hops, rows.shape[1])
        hop_kernels.forward(stories, _split(rows, sizes), over_hops, trace, final.numpy(), matches.numpy())
        ctx.save_for_backward(rows)
        ctx.rest = sizes, stories, hops, over_hops
        return final, matches

    @staticmethod
    def backward(ctx: Any, of_final: Tensor, of_matches: Tensor) -> tuple[Tensor | None, ...]:
        (rows,), (sizes, stories, hops, over_hops) = ctx.saved_tensors, ctx.rest
        of_rows, width = torch.zeros_like(rows), sizes[-1]
        trace, of_trace = _scratch(of_matches.shape[1], hops, rows.shape[1])
        hop_kernels.backward(
            stories,
            _split(rows, sizes),
            over_hops,
            trace,
            pad(rows[-width:, :width].detach().T, (0, -width % WIDEST)).contiguous().numpy(),
            _split(of_rows, sizes),
            of_trace,
            of_final.clone(memory_format=torch.contiguous_format).numpy(),
            of_matches.contiguous().numpy(),
        )
        return of_rows, None, None, None, None
