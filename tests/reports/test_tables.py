import json
import subprocess
import sys

import pytest

from qraq.episodes.metrics import METRICS
from tests.reports.fixtures import DEAR, STORED, qraq, rows_of, scripted, trained


def test_seeds_are_averaged_after_their_repeats(tmp_path):
    for name, seed, value in [("a", 0, 0.4), ("b", 0, 0.6), ("c", 1, 0.6), ("d", 2, 0.7), ("killed", 3, 0)]:
        trained(tmp_path / name, value, {"query_accuracy": None, "mean_cost": 10 * value}, seed=seed)
    (tmp_path / "killed" / "metrics.json").unlink()
    (row,) = json.loads(qraq("report", tmp_path, tmp_path / "a", "--format", "json"))
    assert (row["seeds"], row["query_accuracy"]) == (3, None)
    assert (row["answer_accuracy"], row["answer_accuracy_std"]) == pytest.approx((0.6, 0.1))
    assert all(cell in qraq("report", tmp_path) for cell in ("60.0 ± 10.0", "6.00 ± 1.00"))
    assert len(rows_of("report", tmp_path, "--rows", "run")) == 4


def test_a_changed_dataset_and_a_transfer_say_so(tmp_path):
    transfer = {"loc": dict.fromkeys(METRICS, 0.2) | {"fingerprint": "g"}}
    trained(tmp_path / "a", metrics={"data_overrides": {"people": [2, 2]}, "also_test": transfer})
    assert [(row["data"], row["variant"], row["answer_accuracy"]) for row in rows_of("report", tmp_path)] == [
        ("alias", "data.people=[2, 2]", "0.5"),
        ("loc", "trained_on=alias", "0.2"),
    ]


def test_a_run_says_where_it_started_and_that_its_parent_saw_labels(tmp_path):
    parent = {"path": "first/best.ckpt", "digest": "d", "seeds": [0], "saw_labels": True}
    trained(tmp_path / "a", parent=parent)
    (row,) = rows_of("report", tmp_path)
    assert (row["variant"], row["saw_labels"]) == ("init_from=first/best.ckpt", "True")


def test_names_stay_text_in_every_format(tmp_path):
    trained(tmp_path / "a", metrics={"model": "=A1|<b>_x & 5%", "recipe": ["a"], "data": "\x1b[2J"})
    shown = {
        style: qraq("report", tmp_path, "--format", style)
        for style in ("terminal", "markdown", "latex", "csv", "json")
    }
    assert "'=A1|<b>_x & 5%,\\x1b[2J,['a']" in shown["csv"]
    assert r"| =A1\|\<b\>\_x \& 5% |" in shown["markdown"]
    assert r"=A1\textbar{}\textless{}b\textgreater{}\_x \& 5\% &" in shown["latex"]
    assert r"\x1b[2J" in shown["terminal"]
    assert not any("\x1b" in text for text in shown.values())


@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("run", ["seed", *METRICS, "episodes", "train_seconds", "hardware", "commit"]),
        ("mean", ["seeds", *(name + suffix for name in METRICS for suffix in ("", "_std"))]),
        ("depth", ["seed", "depth", "problems", *METRICS]),
        ("curve", ["seed", "episodes", "answer_accuracy", "trajectory_completeness"]),
    ],
)
def test_stored_runs_are_reported_with_the_columns_that_they_had(kind, columns):
    rows = rows_of("report", STORED, "--rows", kind)
    assert list(rows[0])[: 4 + len(columns)] == ["model", "data", "recipe", "variant", *columns]
    assert {row["model"] for row in rows} == {"impRL", "slotRL"}


def test_efficiency_is_listed_by_least_cost(tmp_path):
    scripted(tmp_path / "cheap", ["$b attic", "$a attic", "$b hall", "$b attic"], samples=2)
    scripted(tmp_path / "dear", ["$b attic"], DEAR | {"costs": {"$a": 4, "$b": 3}})
    rows = json.loads(qraq("report", tmp_path, "--rows", "cost", "--format", "json"))
    figures = [[row[name] for name in ("least_cost", "problems", "efficiency", "mean_cost")] for row in rows]
    assert sorted(figures) == [[1, 2, (1 + 1 / 4 + 0 + 1) / 4, 7 / 4], [3, 1, 1, 3]]


def test_a_run_of_0_2_0_is_replayed_for_its_least_costs():
    rows = rows_of("report", STORED / "0.2.0" / "finished_slot", "--rows", "cost")
    (whole,) = rows_of("report", STORED / "0.2.0" / "finished_slot", "--rows", "depth")[:1]
    assert (rows[0]["least_cost"], rows[0]["problems"]) == (whole["depth"], whole["problems"])


def test_no_report_loads_torch(tmp_path):
    folder = STORED / "0.2.0" / "finished_memory"
    commands = [
        ["report", folder],
        ["compare", folder, folder],
        ["diagnose", folder],
        ["plot", folder, "-o", "c.png"],
    ]
    program = f"""
import sys, qraq.interactive.environment, qraq.interactive.terminal, qraq.reports.figures
from qraq.cli.main import app
for command in {[list(map(str, command)) for command in commands]}:
    app(command, standalone_mode=False)
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=tmp_path, capture_output=True)
