"""tests/stored holds run folders as released versions wrote them. Never regenerate them."""

import shutil

import pytest

from qraq import QraqError
from qraq.reports.tables import gather, per_run
from qraq.runs.folder import read_config
from qraq.training.evaluate import assess
from qraq.training.train import train
from tests.helpers import ROOT, config_for, small_run, weights_in


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests" / "stored" / "unfinished_0.1.0", tmp_path / "stored")


def repeated(folder, *more):
    """The stored run's command, under today's defaults, of which at least ``lr_decay`` has changed."""
    overrides = [*read_config(folder)["overrides"], "resume=true", *more]
    return config_for(*overrides) | {"overrides": overrides, "run_dir": str(folder), "lr_decay": 0.123}


def test_a_run_from_an_earlier_release_ends_with_the_settings_it_began_with(stored):
    began = read_config(stored)
    metrics = train(repeated(stored, "threads=1"))
    assert (metrics["episodes"], read_config(stored)) == (20480, began)
    assert weights_in(stored)["progress"] == pytest.approx(19 / 20)  # its batches were of 1,024
    assert train(repeated(stored)) == metrics
    assert [row["model"] for row in per_run(gather([stored]).runs)] == ["impSL"]


def test_another_command_does_not_take_over_an_earlier_release_s_run(stored):
    with pytest.raises(QraqError, match="cannot resume a different run"):
        train(repeated(stored, "seed=1"))


def test_an_edited_config_does_not_resume_within_a_release(tmp_path):
    train(small_run(tmp_path))
    with pytest.raises(QraqError, match=r"lr_decay was .* and is now 0\.123"):
        train(small_run(tmp_path, "resume=true") | {"lr_decay": 0.123})


def test_a_checkpoint_from_an_earlier_release_scores_as_it_did(stored, tmp_path):
    config = config_for("logger=none", "split=validation", name="evaluate")
    paths = {"checkpoint": str(stored / "checkpoints" / "best.ckpt"), "run_dir": str(tmp_path / "out")}
    assert assess(config | paths)["trajectory_completeness"] == 0.3
