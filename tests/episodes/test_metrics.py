import numpy as np
import pytest

from qraq.episodes.metrics import METRICS, Outcome, summarise, wilson_interval


def test_each_metric_by_hand():
    perfect, lucky = Outcome(True, True, 2, 2, 2), Outcome(True, False, 0, 0, 1)
    wasteful, wrong = Outcome(True, True, 3, 1, 1), Outcome(False, True, 1, 1, 1)
    metrics = summarise([Outcome.join([perfect, lucky, wasteful]), wrong])
    assert [metrics[key] for key in METRICS] == [3 / 4, 2 / 4, 1 / 4, 4 / 6]
    assert metrics["mean_queries"] == 1.5
    assert [metrics["by_depth"]["1"][key] for key in METRICS] == [2 / 3, 1 / 3, 0, 2 / 4]


def test_wilson_intervals_match_published_values():
    assert wilson_interval(81 / 263, 263) == pytest.approx([0.2553, 0.3662], abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx([0, 0.1611], abs=1e-4)


def test_queries_that_rise_and_fall_together_count_as_one_trial():
    ones, good = np.ones(100, bool), np.repeat([0, 5], 50)
    interval = summarise([Outcome(ones, ones, np.full(100, 5), good, np.ones(100, int))])["intervals"][
        "query_accuracy"
    ]
    assert interval == pytest.approx(wilson_interval(0.5, 100))
