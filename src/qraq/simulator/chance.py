"""Random numbers for compiled code: SplitMix64 (Steele, Lea and Flood, 2014) over explicit state.

The problems depend on no library's generator, so they stay the same from version to version.
"""

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel


@kernel
def scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def _next_32_bits(state: NDArray) -> int:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(scramble(state[0]) >> np.uint64(32)))


@kernel
def uniform(state: NDArray) -> float:
    return _next_32_bits(state) * 2.0**-32


@kernel
def happens(state: NDArray, chance: float) -> bool:
    """A chance of 0 draws no number, so a feature that is off leaves a dataset as it was without it."""
    return chance > 0 and uniform(state) < chance


@kernel
def below(state: NDArray, bound: int) -> int:
    return _next_32_bits(state) * bound >> 32


@kernel
def between(state: NDArray, ends: tuple[int, int]) -> int:
    return ends[0] + below(state, ends[1] - ends[0] + 1)


@kernel
def quantile(weights: NDArray, share: float) -> int:
    """The index at which ``share`` of the total weight is passed."""
    total = 0.0
    for weight in weights:
        total += weight
    left, index = share * total, 0
    while index < len(weights) - 1 and left >= weights[index]:
        left -= weights[index]
        index += 1
    return index


@kernel
def draw_distinct(state: NDArray, pool: NDArray, size: int, count: int) -> None:
    """Put ``count`` different numbers below ``size``, in random order, at the start of ``pool``."""
    for index in range(size):
        pool[index] = index
    for index in range(count):
        other = index + below(state, size - index)
        pool[index], pool[other] = pool[other], pool[index]
