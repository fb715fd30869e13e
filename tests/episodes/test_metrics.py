import numpy as np
import pytest

from qraq.episodes.metrics import METRICS, Outcome, summarise, wilson_interval


def test_each_metric_by_hand():
    perfect, lucky = Outcome(True, True, 2, 2, 2, 2), Outcome(True, False, 0, 0, 1, 0)
    wasteful, wrong = Outcome(True, True, 3, 1, 1, 7), Outcome(False, True, 1, 1, 1, 1)
    metrics = summarise([Outcome.join([perfect, lucky, wasteful]), wrong])
    assert [metrics[key] for key in METRICS] == [3 / 4, 2 / 4, 1 / 4, 4 / 6]
    assert (metrics["mean_queries"], metrics["mean_cost"]) == (1.5, 2.5)
    assert [metrics["by_depth"]["1"][key] for key in METRICS] == [2 / 3, 1 / 3, 0, 2 / 4]


def test_wilson_intervals_match_published_values():
    assert wilson_interval(81 / 263, 263) == pytest.approx([0.2553, 0.3662], abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx([0, 0.1611], abs=1e-4)


def test_queries_that_rise_and_fall_together_count_as_one_trial():
    ones, good = np.ones(100, bool), np.repeat([0, 5], 50)
    interval = summarise([Outcome(ones, ones, np.full(100, 5), good, np.ones(100, int), good)])["intervals"][
        "query_accuracy"
    ]
    assert interval == pytest.approx(wilson_interval(0.5, 100))


def outcomes(correct):
    zeros = np.zeros(len(correct), int)
    return [Outcome(correct, correct, zeros, zeros, zeros, zeros)]


def test_samples_that_repeat_each_other_narrow_no_interval():
    correct, efficiency = np.arange(40) % 4 > 0, np.linspace(0, 1, 40)
    once = summarise(outcomes(correct), efficiency)
    thrice = summarise(outcomes(correct.repeat(3)), efficiency.repeat(3), samples=3)
    assert thrice["problems"] == 40
    for name in ("answer_accuracy", "efficiency"):
        assert thrice["intervals"][name] == pytest.approx(once["intervals"][name])


def test_an_unplanned_problem_is_left_out_of_the_mean_efficiency():
    metrics = summarise(outcomes(np.ones(3, bool)), np.array([1, np.nan, 0.5]))
    assert (metrics["efficiency"], metrics["problems"]) == (0.75, 3)
    assert summarise(outcomes(np.ones(1, bool)), np.array([np.nan]))["efficiency"] is None


def test_the_interval_of_efficiency_covers_the_true_mean():
    chance, covered = np.random.default_rng(0), []
    for _ in range(400):
        efficiency = chance.uniform(0.5, 1, 200) * (chance.random(200) < 0.8)
        low, high = summarise(outcomes(efficiency > 0), efficiency)["intervals"]["efficiency"]
        covered.append(low <= 0.6 <= high)
    assert 0.92 <= np.mean(covered) <= 0.98
