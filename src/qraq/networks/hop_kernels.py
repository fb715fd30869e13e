"""The reading of ``hops.py`` and its gradient, compiled for the CPU.

A few stories go from words to final state together, while they are still in the cache. The backward pass
reads them again, which costs less than keeping their memories.

Shapes: C stories, S sentences with the question first, K hops, and d dimensions padded with zeros to D.
A vector is passed as the first row of a matrix.
"""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from qraq.compiled import kernel, standalone_kernel
from qraq.networks.lanes import LANES, WIDEST, add_product, exp_fraction, load, load_wide, store, total


class Weights(NamedTuple):
    """Arrays or tensors, each with D columns."""

    plain: Any  # a row for each word
    by_place: Any  # the same, to be scaled by how far along its sentence the word is
    times: Any  # a row for each age from 1; older events share the last
    prices: Any  # a row for each feature, or none
    hop: Any  # [d, D] to multiply rows by


class Stories(NamedTuple):
    words: Any  # [C, S, L] rows of the table, from 1
    ages: Any  # [C, S]
    prices: Any  # [C, S, features], with no features if all would be 0


class Trace(NamedTuple):
    """What reading a few stories leaves behind, or the gradient of each part."""

    memory: NDArray  # [C, S, D]
    states: NDArray  # [C, 1 + K, D] the question, then each hop's
    reads: NDArray  # [K, C, D] what each hop multiplies
    products: NDArray  # [C, D]
    shares: NDArray  # [C, 1 + K, padded] attention over the sentences in each hop, and then over the hops
    final: NDArray  # [C, D]


@kernel
def _clear(matrix: NDArray) -> None:
    for row in range(len(matrix)):
        for at in range(matrix.shape[1]):
            matrix[row, at] = 0


@kernel
def _add(out: NDArray, row: int, scale: float, matrix: NDArray, other: int) -> None:
    """``out[row] += scale * matrix[other]``."""
    for at in range(0, out.shape[1], WIDEST):
        store(out, row, at, load_wide(out, row, at) + scale * load_wide(matrix, other, at))


@kernel
def _count(words: NDArray) -> int:
    """Padding comes last."""
    count = len(words)
    while count and not words[count - 1]:
        count -= 1
    return count


@kernel
def _match(memory: NDArray, count: int, vector: NDArray, out: NDArray) -> None:
    for row in range(1, count):
        sums = load_wide(memory, row, 0) * load_wide(vector, 0, 0)
        for at in range(WIDEST, memory.shape[1], WIDEST):
            sums = sums + load_wide(memory, row, at) * load_wide(vector, 0, at)
        out[0, row] = total(sums)


@kernel
def _blend(memory: NDArray, count: int, shares: NDArray, out: NDArray) -> None:
    for at in range(0, memory.shape[1], WIDEST):
        sums = load_wide(out, 0, at)
        for row in range(1, count):
            sums = sums + shares[0, row] * load_wide(memory, row, at)
        store(out, 0, at, sums)


@standalone_kernel
def _attend(memory: NDArray, count: int, probe: NDArray, shares: NDArray, out: NDArray) -> None:
    """Add to ``out`` the rows from 1 up to ``count``, weighted by the softmax of their matches."""
    _match(memory, count, probe, shares)
    peak, whole = shares[0, 1], 0.0
    for row in range(2, count):
        peak = max(peak, shares[0, row])
    for at in range(0, count, LANES):
        up, down = exp_fraction(load(shares, 0, at) - peak)
        store(shares, 0, at, up / down)
    for row in range(1, count):
        whole += shares[0, row]
    for at in range(0, count, LANES):
        store(shares, 0, at, load(shares, 0, at) * (1 / whole))
    _blend(memory, count, shares, out)


@standalone_kernel
def _attend_back(
    memory: NDArray,
    count: int,
    probe: NDArray,
    shares: NDArray,
    of_memory: NDArray,
    of_probe: NDArray,
    of_matches: NDArray,
    of_out: NDArray,
) -> None:
    _match(memory, count, of_out, of_matches)
    mean = 0.0
    for row in range(1, count):
        mean += shares[0, row] * of_matches[0, row]
    for at in range(0, count, LANES):
        store(of_matches, 0, at, (load(of_matches, 0, at) - mean) * load(shares, 0, at))
    _blend(memory, count, of_matches, of_probe)
    for at in range(0, memory.shape[1], WIDEST):
        blended, matched = load_wide(of_out, 0, at), load_wide(probe, 0, at)
        for row in range(1, count):
            own = load_wide(of_memory, row, at) + shares[0, row] * blended + of_matches[0, row] * matched
            store(of_memory, row, at, own)


@standalone_kernel
def _encode(words: NDArray, ages: NDArray, prices: NDArray, weights: Weights, memory: NDArray) -> None:
    """One story's sentences."""
    for sentence in range(_count(words[:, 0])):
        length, age = _count(words[sentence]), min(ages[sentence], len(weights.times))
        for at in range(0, memory.shape[1], WIDEST):
            sums = load_wide(weights.times, max(age - 1, 0), at) * min(age, 1)
            scaled, step = sums * 0, 1 / length
            for place in range(length):
                word = words[sentence, place] - 1
                sums = sums + load_wide(weights.plain, word, at)
                scaled = scaled + (place + 1) * load_wide(weights.by_place, word, at)
            for feature in range(prices.shape[1]):
                sums = sums + prices[sentence, feature] * load_wide(weights.prices, feature, at)
            store(memory, sentence, at, sums + step * scaled)


@standalone_kernel
def _encode_back(words: NDArray, ages: NDArray, prices: NDArray, of: Weights, of_memory: NDArray) -> None:
    for sentence in range(_count(words[:, 0])):
        length, age = _count(words[sentence]), min(ages[sentence], len(of.times))
        step = 1 / length
        for place in range(length):
            word = words[sentence, place] - 1
            _add(of.plain, word, 1, of_memory, sentence)
            _add(of.by_place, word, (place + 1) * step, of_memory, sentence)
        if age:
            _add(of.times, age - 1, 1, of_memory, sentence)
        for feature in range(prices.shape[1]):
            _add(of.prices, feature, prices[sentence, feature], of_memory, sentence)


@standalone_kernel
def _read(stories: Stories, weights: Weights, over_hops: bool, trace: Trace) -> None:
    (words, ages, prices), (memory, states, reads, products, shares, final) = stories, trace
    size, hops = len(words), len(reads)
    for story in range(size):
        _encode(words[story], ages[story], prices[story], weights, memory[story])
        _clear(states[story][:1])
        _add(states[story], 0, 1, memory[story], 0)
    for hop in range(hops):
        _clear(reads[hop])
        _clear(products)
        for story in range(size):
            state, read = states[story][hop:], reads[hop][story:]
            _add(read, 0, 1, state, 0)
            _attend(memory[story], _count(words[story, :, 0]), state, shares[story][hop:], read)
        add_product(products[:size], reads[hop], weights.hop)
        for story in range(size):
            for at in range(0, products.shape[1], LANES):
                up, down = exp_fraction(2 * load(products, story, at))
                store(states[story], hop + 1, at, (up - down) / (up + down))  # tanh
    _clear(final)
    for story in range(size):
        if over_hops:
            _attend(states[story], 1 + hops, states[story], shares[story][hops:], final[story:])
        else:
            _add(final, story, 1, states[story], hops)


@kernel
def _some(stories: Stories, start: int, stop: int) -> Stories:
    return Stories(stories.words[start:stop], stories.ages[start:stop], stories.prices[start:stop])


@standalone_kernel
def forward(
    stories: Stories, weights: Weights, over_hops: bool, trace: Trace, finals: NDArray, matches: NDArray
) -> None:
    """Add each story's final state to ``finals``, and write how each sentence matches it."""
    for start in range(0, len(finals), len(trace.final)):
        some = _some(stories, start, start + len(trace.final))
        _read(some, weights, over_hops, trace)
        for story in range(len(some.words)):
            count = _count(some.words[story, :, 0])
            _add(finals, start + story, 1, trace.final, story)
            _match(trace.memory[story], count, trace.final[story:], matches[start + story :])


@standalone_kernel
def _hop_back(words: NDArray, hop: int, back: NDArray, of_hop: NDArray, trace: Trace, of: Trace) -> None:
    size, of_reads = len(words), of.reads[hop]
    for story in range(size):
        for at in range(0, of.products.shape[1], LANES):
            state = load(trace.states[story], hop + 1, at)
            store(of.products, story, at, load(of.states[story], hop + 1, at) * (1 - state * state))
    _clear(of_reads)
    add_product(of_reads[:size], of.products, back)
    add_product(of_hop, trace.reads[hop].T, of.products[:size])
    for story in range(size):
        _add(of.states[story], hop, 1, of_reads, story)
        _attend_back(
            trace.memory[story],
            _count(words[story, :, 0]),
            trace.states[story][hop:],
            trace.shares[story][hop:],
            of.memory[story],
            of.states[story][hop:],
            of.shares[story],
            of_reads[story:],
        )


@standalone_kernel
def backward(
    stories: Stories,
    weights: Weights,
    over_hops: bool,
    trace: Trace,
    back: NDArray,
    of_weights: Weights,
    of: Trace,
    of_finals: NDArray,
    of_matches: NDArray,
) -> None:
    """Add the weights' gradient to ``of_weights``, using up ``of_finals``. ``back`` is ``hop`` transposed."""
    hops = len(trace.reads)
    for start in range(0, len(of_finals), len(trace.final)):
        some = _some(stories, start, start + len(trace.final))
        _read(some, weights, over_hops, trace)
        for story in range(len(some.words)):
            count, of_final = _count(some.words[story, :, 0]), of_finals[start + story :]
            states, of_states, of_memory = trace.states[story], of.states[story], of.memory[story]
            _clear(of_states)
            _clear(of_memory[:count])
            for sentence in range(1, count):
                _add(of_memory, sentence, of_matches[start + story, sentence], trace.final, story)
            _blend(trace.memory[story], count, of_matches[start + story :], of_final)
            if over_hops:
                shares = trace.shares[story][hops:]
                _attend_back(
                    states, 1 + hops, states, shares, of_states, of_states, of.shares[story], of_final
                )
            else:
                _add(of_states, hops, 1, of_final, 0)
        for hop in range(hops - 1, -1, -1):
            _hop_back(some.words, hop, back, of_weights.hop, trace, of)
        for story in range(len(some.words)):
            _add(of.memory[story], 0, 1, of.states[story], 0)
            _encode_back(
                some.words[story], some.ages[story], some.prices[story], of_weights, of.memory[story]
            )
