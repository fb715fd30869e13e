"""The slot network's passes through its stories, in alternating directions and the last one forwards.

Each sentence ``s`` gathers the states ``x`` of its mentions and writes a gated update back to each:

    h = relu(norm(s) Ws + x Wx + b)      s <- s + h      x <- x + sigmoid(h Wg + bg) * (clip(h Wc + bc) - x)

``plain_sweeps`` says this in torch, for any device and size. ``compiled_sweeps`` is several times faster,
and takes single precision on the CPU, with ``width`` a multiple of 16 and ``hidden`` of 64. It shares
the stories out among torch's threads.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from qraq.networks import sweep_kernels
from qraq.networks.lanes import LANES, WIDEST
from qraq.networks.mentions import MENTIONS, Mentions
from qraq.networks.sweep_kernels import EPSILON, LIMIT, Trace, Weights

_CHUNK = 32  # sentences


class Sweep(nn.Module):
    """The weights of one pass. The more ``inertia``, the less a sentence changes a state at first."""

    def __init__(self, width: int, hidden: int, inertia: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(hidden)
        self.drive = nn.Linear(hidden, hidden)
        self.read = nn.Linear(MENTIONS * width, hidden, bias=False)
        self.gate = nn.Linear(hidden, MENTIONS * width)
        self.gate.bias.detach().sub_(inertia)
        self.write = nn.Linear(hidden, MENTIONS * width)


def joined(sweeps: Iterable[nn.Module]) -> Weights:
    """Every sweep's weights as two matrices, with the norm's own folded in."""
    scale, shift, drive, bias, read, gate, gate_bias, write, write_bias = map(
        torch.stack, zip(*(sweep.parameters() for sweep in sweeps), strict=True)
    )
    bias = bias + (drive * shift[:, None]).sum(2)
    inner = torch.cat([(drive * scale[:, None]).mT, read.mT, bias[:, None]], 1)
    outer = torch.cat([torch.cat([gate, write], 1).mT, torch.cat([gate_bias, write_bias], 1)[:, None]], 1)
    return Weights(inner, outer)


def run_sweeps(
    sentences: Tensor, slots: Tensor, mentions: Mentions, weights: Weights
) -> tuple[Tensor, Tensor]:
    """Update ``sentences [N, hidden]`` and ``slots [slots, width]``."""
    fits = sentences.shape[1] % WIDEST == 0 and slots.shape[1] % LANES == 0
    single = all(tensor.dtype == torch.float32 for tensor in (sentences, slots, *weights))
    run = compiled_sweeps if fits and single and sentences.is_cpu else plain_sweeps
    return run(sentences, slots, mentions, weights)


def _runs_backwards(sweep: Any, sweeps: int) -> Any:
    return (sweeps - sweep) % 2 == 0


def plain_sweeps(
    sentences: Tensor, slots: Tensor, mentions: Mentions, weights: Weights
) -> tuple[Tensor, Tensor]:
    mentioned = mentions.slots.split(mentions.step_sizes)
    for sweep, (inner, outer) in enumerate(zip(*weights, strict=True)):
        normalised = layer_norm(sentences, sentences.shape[1:], eps=EPSILON).split(mentions.step_sizes)
        hidden = list(normalised)
        for step in range(len(hidden))[:: -1 if _runs_backwards(sweep, len(weights.inner)) else 1]:
            places = mentioned[step].flatten()
            old = slots.index_select(0, places).view(len(mentioned[step]), -1)
            hidden[step] = torch.addmm(inner[-1], torch.cat([normalised[step], old], 1), inner[:-1]).relu()
            gate, new = torch.addmm(outer[-1], hidden[step], outer[:-1]).chunk(2, 1)
            written = old + gate.sigmoid() * (new.clamp(-LIMIT, LIMIT) - old)
            slots = slots.index_copy(0, places, written.view(len(places), -1))
        sentences = sentences + torch.cat(hidden)
    return sentences, slots


def _walks(mentions: Mentions, sweeps: int) -> list[NDArray]:
    """One for each thread. Each has stories of its own, so no two touch the same sentence or slot."""
    story, steps = mentions.slots[:, -1].numpy(), np.arange(len(mentions.step_sizes))
    stories = int(story.max()) + 1
    threads = max(1, min(torch.get_num_threads(), stories // _CHUNK))
    firsts = np.arange(threads + 1)[:, None] * stories // threads
    rows = np.searchsorted(steps.repeat(mentions.step_sizes) * stories + story, steps * stories + firsts)
    return [_walk(zip(starts, stops, strict=True), sweeps) for starts, stops in pairwise(rows.tolist())]


def _walk(steps: Iterable[tuple[int, int]], sweeps: int) -> NDArray:
    spans = [(0, at, min(at + _CHUNK, stop)) for start, stop in steps for at in range(start, stop, _CHUNK)]
    walk = np.array([spans] * sweeps)
    walk[..., 0] = np.arange(sweeps)[:, None]
    backwards = _runs_backwards(np.arange(sweeps), sweeps)
    walk[backwards] = walk[backwards, ::-1]
    return walk.reshape(-1, 3)


def _side_by_side(run: Callable[[NDArray], Any], walks: list[NDArray]) -> list[Any]:
    with ThreadPoolExecutor(len(walks)) as pool:
        others = pool.map(run, walks[1:])
        return [run(walks[0]), *others]


def compiled_sweeps(
    sentences: Tensor, slots: Tensor, mentions: Mentions, weights: Weights
) -> tuple[Tensor, Tensor]:
    walks = _walks(mentions, len(weights.inner))
    swept: tuple[Tensor, Tensor] = _Compiled.apply(
        sentences, slots, *weights, mentions.slots.numpy(), walks, torch.is_grad_enabled()
    )
    return swept


def _arrays(*tensors: Tensor) -> list[Any]:
    return [tensor.detach().contiguous().numpy() for tensor in tensors]


def _copy(tensor: Tensor) -> Tensor:
    return tensor.clone(memory_format=torch.contiguous_format)


def _trace(sweeps: int, rows: int, inner: Tensor, outer: Tensor) -> Trace:
    columns = (inner.shape[1] - 1, inner.shape[2], outer.shape[2], 1)
    return Trace(*_arrays(*(inner.new_empty(sweeps, rows, size) for size in columns)))


class _Compiled(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, sentences: Tensor, slots: Tensor, inner: Tensor, outer: Tensor, *plan: Any
    ) -> tuple[Tensor, Tensor]:
        mentioned, walks, keep = plan
        sentences, slots = _copy(sentences), _copy(slots)
        states, weights = _arrays(sentences, slots), Weights(*_arrays(inner, outer))
        kept = _trace(len(inner), len(sentences) * keep, inner, outer)

        def advance(walk: NDArray) -> None:
            trace = kept if keep else _trace(1, _CHUNK, inner, outer)
            sweep_kernels.forward(states[0], states[1], mentioned, walk, weights, trace, keep)

        _side_by_side(advance, walks)
        ctx.save_for_backward(inner, outer, *map(torch.from_numpy, kept))
        ctx.order = mentioned, walks
        return sentences, slots

    @staticmethod
    def backward(ctx: Any, of_sentences: Tensor, of_slots: Tensor) -> tuple[Tensor | None, ...]:
        (inner, outer, *kept), (mentioned, walks) = ctx.saved_tensors, ctx.order
        of_sentences, of_slots = _copy(of_sentences), _copy(of_slots)
        of_states, trace = _arrays(of_sentences, of_slots), Trace(*_arrays(*kept))
        transposed = Weights(*_arrays(inner[:, :-1].mT, outer[:, :-1].mT))

        def retreat(walk: NDArray) -> Weights:
            own = Weights(*_arrays(inner.new_zeros(inner.shape), outer.new_zeros(outer.shape)))
            scratch = _trace(1, _CHUNK, inner, outer)
            sweep_kernels.backward(
                of_states[0], of_states[1], mentioned, walk, transposed, own, trace, scratch
            )
            return own

        shares = zip(*_side_by_side(retreat, walks), strict=True)
        of_weights = [torch.from_numpy(reduce(np.add, share)) for share in shares]
        return of_sentences, of_slots, *of_weights, None, None, None
