"""The 95% interval of a difference between two agents on the same problems.

Shapes: S seeds and P problems. Several plays of one problem are summed, and so count as one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit


class Counts(NamedTuple):
    """A seed's figure is its sum of ``hits`` over its sum of ``trials``. Both are ``[S, P]``."""

    hits: NDArray[np.float64]
    trials: NDArray[np.float64]


class Difference(NamedTuple):
    a: float | None
    b: float | None
    difference: float | None = None
    low: float | None = None
    high: float | None = None


def _influence(counts: Counts) -> NDArray[np.float64]:
    """A ratio in linear form: ``[S, P]`` terms whose mean along a row is that seed's figure."""
    hits, trials = (array[counts.trials.any(axis=1)] for array in counts)
    scale = trials.mean(axis=1, keepdims=True)
    figure = hits.mean(axis=1, keepdims=True) / scale
    terms: NDArray[np.float64] = figure + (hits - figure * trials) / scale
    return terms


def difference(a: Counts, b: Counts) -> Difference:
    """B less A, each the mean over its seeds, with problems and seeds both taken as random."""
    sides = [_influence(a), _influence(b)]
    first, second = (float(terms.mean()) if len(terms) else None for terms in sides)
    if first is None or second is None:
        return Difference(first, second)
    # Only problems with a trial say anything, and an agent may have asked in few of them.
    informative = min(int(counts.trials.any(axis=0).sum()) for counts in (a, b))
    if informative < 2:
        return Difference(first, second, second - first)
    paired = sides[1].mean(axis=0) - sides[0].mean(axis=0)
    # One imagined disagreement each way keeps the interval honest when the two nearly always agree.
    variance = paired.var(ddof=1) / len(paired) + 2 / informative**2
    doubt = variance**2 / (informative - 1)  # the denominator of Satterthwaite's degrees of freedom
    for terms in sides:
        if len(terms) > 1:
            figures = terms.mean(axis=1, keepdims=True)
            between_seeds = figures.var(ddof=1) / len(terms)
            # Seeds also differ by luck on each problem, which the paired variance has counted.
            luck = (terms - figures).var(axis=0, ddof=1).mean() / terms.size
            variance += max(0.0, between_seeds - luck)
            doubt += between_seeds**2 / (len(terms) - 1)
    half = float(stdtrit(max(1.0, variance**2 / doubt), 0.975) * np.sqrt(variance))
    return Difference(first, second, second - first, second - first - half, second - first + half)
