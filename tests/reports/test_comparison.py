import json

import pytest

from qraq import QraqError
from qraq.episodes.metrics import METRICS
from tests.helpers import metrics_in
from tests.reports.fixtures import DEAR, STORED, qraq, scripted

BEST, DEAR_ONE, GUESS = "$b attic", "$a attic", "attic"


def compared(a, b):
    return {row["metric"]: row for row in json.loads(qraq("compare", a, b, "--format", "json"))}


def width(row):
    return row["high"] - row["low"]


def test_each_side_has_the_figures_of_its_own_run(tmp_path):
    a = scripted(tmp_path / "a", [DEAR_ONE, GUESS, "? $b $b study", "$z"] * 10)
    rows = compared(a, scripted(tmp_path / "b", [BEST] * 40))
    for name in (*METRICS, "efficiency", "mean_cost", "mean_queries"):
        assert rows[name]["a"] == pytest.approx(metrics_in(a)[name])
    assert (rows["efficiency"]["difference"], rows["verdict_costly"]["a"]) == (1 - 1 / 16, 0.25)
    assert rows["ending_lucky"]["high"] < 0 < rows["efficiency"]["low"]
    assert "+93.75" in qraq("compare", a, tmp_path / "b")


def test_what_both_get_wrong_does_not_widen_the_interval(tmp_path):
    a = scripted(tmp_path / "a", [BEST, GUESS] * 50)
    alike = compared(a, scripted(tmp_path / "b", [BEST, GUESS] * 50))["efficiency"]
    unlike = compared(a, scripted(tmp_path / "c", [GUESS, BEST] * 50))["efficiency"]
    assert alike["difference"] == unlike["difference"] == 0
    assert width(alike) < width(unlike) / 5


def test_samples_and_repeats_that_agree_are_no_further_evidence(tmp_path):
    scripts, other = [BEST, GUESS] * 10, scripted(tmp_path / "b", [BEST] * 20)
    once = compared(scripted(tmp_path / "once", scripts), other)
    assert (
        compared(scripted(tmp_path / "a", [s for s in scripts for _ in range(4)], samples=4), other) == once
    )
    for name in "xy":
        scripted(tmp_path / "repeats" / name, scripts)
    assert compared(tmp_path / "repeats", other) == once


def test_seeds_that_disagree_widen_the_interval(tmp_path):
    for seed, right in enumerate([10, 60, 100]):
        scripted(tmp_path / "seeds" / f"s{seed}", [BEST] * right + [GUESS] * (100 - right), seed=seed)
    other = scripted(tmp_path / "b", [BEST] * 100)
    assert compared(tmp_path / "seeds" / "s1", other)["efficiency"]["low"] > 0
    assert compared(tmp_path / "seeds" / "s[01]*", other)["efficiency"]["a"] == pytest.approx(0.35)
    row = compared(tmp_path / "seeds", other)["efficiency"]
    assert row["low"] < 0 < row["difference"] == pytest.approx(1.3 / 3)


def test_other_problems_and_mixed_folders_are_refused(tmp_path):
    a, b = scripted(tmp_path / "a", [BEST]), scripted(tmp_path / "b", [BEST], DEAR | {"costs": {"$a": 2}})
    with pytest.raises(QraqError, match="different problems"):
        compared(a, b)
    with pytest.raises(QraqError, match="holds 2 kinds of run"):
        compared(tmp_path, a)


@pytest.mark.parametrize("name", ["finished_memory", "finished_slot"])
def test_a_stored_run_is_judged_again_to_the_figures_that_it_had(name):
    folder = STORED / "0.2.0" / name
    rows = compared(folder, folder)
    assert [rows[name]["a"] for name in METRICS] == pytest.approx(
        [metrics_in(folder)[name] for name in METRICS]
    )
    assert 0 < rows["efficiency"]["a"] <= rows["ending_right"]["a"]
