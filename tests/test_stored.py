"""What earlier releases wrote stays usable. Each folder under tests/stored was written by that release."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
import yaml

import qraq
from qraq.cli import evaluate
from qraq.simulator.spec import load_spec
from tests.cli.launching import launched
from tests.helpers import json_lines, metrics_in
from tests.reports.fixtures import qraq as command

STORED = Path(__file__).parent / "stored" / "0.2.0"
DIGESTS = json.loads((STORED / "split_digests.json").read_text())
RECORDED = ("id", "context", "events", "question", "truth", "answer", "possible_answers", "relevant", "depth")
METRICS = ("answer_accuracy", "trajectory_accuracy", "trajectory_completeness", "query_accuracy")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def repeat_the_command(name, tmp_path):
    folder = Path(shutil.copytree(STORED / name, tmp_path / name))
    overrides = yaml.safe_load((folder / "config.yaml").read_text())["overrides"]
    assert launched(*overrides, "resume=true") is None
    return folder


@pytest.mark.parametrize("data", DIGESTS)
def test_published_splits_keep_their_texts_and_labels(data):
    for split, published in DIGESTS[data].items():
        digest = hashlib.sha256()
        for record in qraq.generate(data, load_spec(data).size_of(split), split=split):
            digest.update(json.dumps([record[key] for key in RECORDED]).encode())
        assert digest.hexdigest() == published


@pytest.mark.parametrize("name", ["finished_memory", "finished_slot"])
def test_a_checkpoint_makes_the_same_decisions(name, tmp_path):
    checkpoint = STORED / name / "checkpoints" / "best.ckpt"
    assert (
        launched(f"checkpoint={checkpoint}", "logger=none", f"run_dir={tmp_path}", main=evaluate.main) is None
    )
    then, now = json_lines(STORED / name / "trajectories.jsonl"), json_lines(tmp_path / "trajectories.jsonl")
    assert [{key: line[key] for key in then[0]} for line in now] == then
    before, after = metrics_in(STORED / name), metrics_in(tmp_path)
    for key in (*METRICS, "fingerprint"):
        assert after[key] == before[key]
    for agent, figures in before["reference"].items():
        assert [after["reference"][agent][key] for key in METRICS] == [figures[key] for key in METRICS]


def test_an_unfinished_run_resumes(tmp_path):
    folder = repeat_the_command("unfinished", tmp_path)
    begun = (STORED / "unfinished" / "curves.csv").read_text().splitlines()
    rows = (folder / "curves.csv").read_text().splitlines()
    assert len(rows) == 11
    assert all(row.startswith(old) for old, row in zip(begun, rows, strict=False))
    assert metrics_in(folder)["episodes"] == 204_800


def test_a_finished_run_is_left_as_it_is_and_reported(tmp_path):
    folder = repeat_the_command("finished_memory", tmp_path)
    assert metrics_in(folder) == metrics_in(STORED / "finished_memory")
    report = command("report", STORED, "--format", "csv")
    assert f",{metrics_in(folder)['trajectory_completeness']}," in report
    assert "slotRL,mixed" in report
