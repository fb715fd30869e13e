import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from qraq.reports.difference import Counts, difference

HARDNESS = 1.5  # the spread of problems, in log-odds


def played(rng, hardness, skill, seeds, spread, samples):
    chance = expit(skill + hardness + spread * rng.normal(size=(seeds, 1)))
    trials = np.broadcast_to(samples, chance.shape)
    return Counts(rng.binomial(trials, chance).astype(float), trials.astype(float))


def expected(skill, spread):
    points, weights = np.polynomial.hermite_e.hermegauss(60)
    return np.average(expit(skill + points * np.hypot(HARDNESS, spread)), weights=weights)


@pytest.mark.parametrize(
    ("seeds", "spread", "skill", "samples"),
    [
        ((1, 1), 0, 0, "one"),
        ((1, 1), 0, 6, "one"),  # both nearly perfect
        ((1, 1), 0, 0, "eight"),
        ((1, 1), 0, 0, "uneven"),  # as for query accuracy
        ((2, 2), 0.5, 0, "one"),
        ((3, 3), 0, 0, "one"),
        ((3, 3), 0.15, 0, "uneven"),
        ((3, 5), 0.5, 0, "one"),
        ((10, 10), 0.15, 0, "eight"),
    ],
)
def test_the_interval_covers_the_truth_and_is_not_much_too_wide(seeds, spread, skill, samples):
    rng, truth = np.random.default_rng(0), expected(skill + 0.5, spread) - expected(skill, spread)
    results = []
    for _ in range(1000):
        hardness = HARDNESS * rng.normal(size=300)
        trials = {"one": 1, "eight": 8, "uneven": rng.poisson(1.5, 300)}[samples]
        a, b = (
            played(rng, hardness, skill + gain, n, spread, trials)
            for gain, n in zip((0, 0.5), seeds, strict=True)
        )
        results.append(difference(a, b))
    _, _, found, low, high = np.array(results).T
    assert 0.93 <= np.mean((low <= truth) & (truth <= high)) <= 0.995
    assert np.median(high - low) < 2 * stats.t.ppf(0.975, max(seeds[0] - 1, 0) or np.inf) * found.std() * 1.4


def test_the_hardest_case_is_two_seeds_that_vary_against_many_that_do_not():
    rng, truth, covered = np.random.default_rng(0), expected(0, 0) - expected(0, 0.5), 0
    for _ in range(1000):
        hardness = HARDNESS * rng.normal(size=300)
        found = difference(played(rng, hardness, 0, 2, 0.5, 1), played(rng, hardness, 0, 5, 0, 1))
        covered += found.low <= truth <= found.high
    assert covered >= 880


def test_two_single_runs_get_the_paired_t_interval():
    a, b = np.random.default_rng(0).random((2, 1, 2000))
    result = difference(Counts(a, np.ones_like(a)), Counts(b, np.ones_like(b)))
    assert result[3:] == pytest.approx(stats.ttest_rel(b[0], a[0]).confidence_interval(), abs=1e-4)


def test_an_agent_that_never_asked_has_no_query_accuracy_to_compare():
    never, always = np.zeros((1, 5)), np.ones((1, 5))
    assert difference(Counts(never, never), Counts(always, always)) == (None, 1, None, None, None)
