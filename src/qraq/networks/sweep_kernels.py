"""The sweeps of ``sweep.py`` and their gradient, compiled for the CPU.

A few sentences of one step go through every stage together, while they are still in the cache. Slots are
updated in place, and the backward pass is the same walk in reverse.

Shapes: T sweeps, N sentences, H hidden units, and W for the states of a sentence's mentions side by side.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import concurrent_kernel, kernel, standalone_kernel
from qraq.networks.lanes import LANES, add_product, clip, exp_fraction, if_below, load, store, total

LIMIT = 3.0  # on a state, so that no length of story can overflow it
EPSILON = 1e-5


class Weights(NamedTuple):
    """Arrays or tensors. The last row of each sweep's matrix is its bias."""

    inner: Any  # [T, H + W + 1, H] from the normalised sentence and the states
    outer: Any  # [T, H + 1, 2W] to the gates and the new states


class Trace(NamedTuple):
    """What the backward pass needs. Without one, a single chunk's rows serve as scratch memory."""

    inputs: NDArray  # [T, N, H + W]
    hidden: NDArray  # [T, N, H]
    outputs: NDArray  # [T, N, 2W] the gates and the new states
    scales: NDArray  # [T, N, 1] what each sentence was normalised by


@kernel
def _sigmoid(values: Any) -> Any:
    up, down = exp_fraction(values)
    return up / (up + down)


@kernel
def _mean_of_product(first: NDArray, second: NDArray, row: int, size: int) -> Any:
    sums = load(first, row, 0) * load(second, row, 0)
    for at in range(LANES, size, LANES):
        sums = sums + load(first, row, at) * load(second, row, at)
    return total(sums) / size


@kernel
def _mean(matrix: NDArray, row: int, size: int) -> Any:
    sums = load(matrix, row, 0)
    for at in range(LANES, size, LANES):
        sums = sums + load(matrix, row, at)
    return total(sums) / size


@standalone_kernel
def _affine(out: NDArray, inputs: NDArray, weights: NDArray) -> None:
    bias = len(weights) - 1
    for row in range(len(out)):
        for at in range(0, out.shape[1], LANES):
            store(out, row, at, load(weights, bias, at))
    add_product(out, inputs, weights[:bias])


@standalone_kernel
def _add_to_gradient(of_weights: NDArray, inputs: NDArray, of_out: NDArray) -> None:
    """For the weights of ``_affine``."""
    bias = len(of_weights) - 1
    add_product(of_weights[:bias], inputs.T, of_out)
    for at in range(0, of_out.shape[1], LANES):
        sums = load(of_weights, bias, at)
        for row in range(len(of_out)):
            sums = sums + load(of_out, row, at)
        store(of_weights, bias, at, sums)


@standalone_kernel
def _advance(
    sentences: NDArray, slots: NDArray, mentioned: NDArray, inner: NDArray, outer: NDArray, trace: Trace
) -> None:
    """One chunk of one sweep."""
    inputs, hidden, outputs, scales = trace
    size, width, states = sentences.shape[1], slots.shape[1], outputs.shape[1] // 2
    for row in range(len(sentences)):
        mean = _mean(sentences, row, size)
        for at in range(0, size, LANES):
            store(inputs, row, at, load(sentences, row, at) - mean)
        scales[row, 0] = 1 / np.sqrt(np.float32(_mean_of_product(inputs, inputs, row, size) + EPSILON))
        for at in range(0, size, LANES):
            store(inputs, row, at, load(inputs, row, at) * scales[row, 0])
        for mention in range(mentioned.shape[1]):
            for at in range(0, width, LANES):
                store(inputs, row, size + mention * width + at, load(slots, mentioned[row, mention], at))
    _affine(hidden, inputs, inner)
    for row in range(len(sentences)):
        for at in range(0, size, LANES):
            active = load(hidden, row, at)
            active = if_below(active, 0, 0, active)
            store(hidden, row, at, active)
            store(sentences, row, at, load(sentences, row, at) + active)
    _affine(outputs, hidden, outer)
    for row in range(len(sentences)):
        for mention in range(mentioned.shape[1]):
            for at in range(0, width, LANES):
                place = mention * width + at
                old, gate = load(inputs, row, size + place), _sigmoid(load(outputs, row, place))
                new = clip(load(outputs, row, states + place), LIMIT)
                store(outputs, row, place, gate)
                store(outputs, row, states + place, new)
                store(slots, mentioned[row, mention], at, old + gate * (new - old))


@standalone_kernel
def _retreat(
    of_sentences: NDArray,
    of_slots: NDArray,
    mentioned: NDArray,
    transposed: Weights,
    of_weights: Weights,
    trace: Trace,
    scratch: Trace,
) -> None:
    """Take the gradients back through one chunk of one sweep."""
    inputs, hidden, outputs, scales = trace
    of_inputs, of_hidden, of_outputs, _ = scratch
    size, width, states = of_sentences.shape[1], of_slots.shape[1], outputs.shape[1] // 2
    for row in range(len(of_sentences)):
        for mention in range(mentioned.shape[1]):
            for at in range(0, width, LANES):
                place, of_written = mention * width + at, load(of_slots, mentioned[row, mention], at)
                gate, new = load(outputs, row, place), load(outputs, row, states + place)
                of_new, old = of_written * gate, load(inputs, row, size + place)
                store(of_outputs, row, place, of_new * (1 - gate) * (new - old))
                store(of_outputs, row, states + place, if_below(new * new, LIMIT**2, of_new, 0))
                store(of_inputs, row, size + place, of_written - of_new)
        for at in range(0, size, LANES):
            of_active = load(of_sentences, row, at)
            store(of_hidden, row, at, of_active)
            store(of_inputs, row, at, of_active * 0)
    add_product(of_hidden, of_outputs, transposed.outer)
    for row in range(len(of_sentences)):
        for at in range(0, size, LANES):
            store(of_hidden, row, at, if_below(0, load(hidden, row, at), load(of_hidden, row, at), 0))
    add_product(of_inputs, of_hidden, transposed.inner)
    _add_to_gradient(of_weights.outer, hidden, of_outputs)
    _add_to_gradient(of_weights.inner, inputs, of_hidden)
    for row in range(len(of_sentences)):
        mean, along = _mean(of_inputs, row, size), _mean_of_product(of_inputs, inputs, row, size)
        for at in range(0, size, LANES):
            through_norm = (load(of_inputs, row, at) - mean - load(inputs, row, at) * along) * scales[row, 0]
            store(of_sentences, row, at, load(of_sentences, row, at) + through_norm)
        for mention in range(mentioned.shape[1]):
            for at in range(0, width, LANES):
                store(
                    of_slots, mentioned[row, mention], at, load(of_inputs, row, size + mention * width + at)
                )


@kernel
def _part(trace: Trace, sweep: int, start: int, stop: int) -> Trace:
    return Trace(
        trace.inputs[sweep][start:stop],
        trace.hidden[sweep][start:stop],
        trace.outputs[sweep][start:stop],
        trace.scales[sweep][start:stop],
    )


@concurrent_kernel
def forward(
    sentences: NDArray,
    slots: NDArray,
    mentioned: NDArray,
    walk: NDArray,
    weights: Weights,
    trace: Trace,
    keep: bool,
) -> None:
    """Update ``sentences`` and ``slots``. Each row of ``walk`` is a sweep, and a chunk's start and stop."""
    for at in range(len(walk)):
        sweep, start, stop = walk[at, 0], walk[at, 1], walk[at, 2]
        part = _part(trace, sweep * keep, start * keep, stop - start * (1 - keep))
        inner, outer = weights.inner[sweep], weights.outer[sweep]
        _advance(sentences[start:stop], slots, mentioned[start:stop], inner, outer, part)


@concurrent_kernel
def backward(
    of_sentences: NDArray,
    of_slots: NDArray,
    mentioned: NDArray,
    walk: NDArray,
    transposed: Weights,
    of_weights: Weights,
    trace: Trace,
    scratch: Trace,
) -> None:
    """Turn the gradients of the final sentences and slots into those of the first, and add the weights'."""
    for at in range(len(walk) - 1, -1, -1):
        sweep, start, stop = walk[at, 0], walk[at, 1], walk[at, 2]
        _retreat(
            of_sentences[start:stop],
            of_slots,
            mentioned[start:stop],
            Weights(transposed.inner[sweep], transposed.outer[sweep]),
            Weights(of_weights.inner[sweep], of_weights.outer[sweep]),
            _part(trace, sweep, start, stop),
            _part(scratch, 0, 0, stop - start),
        )
