"""tests/stored holds run folders as released versions wrote them. Never regenerate them."""

import shutil

import pytest
import yaml

from qraq import QraqError
from qraq.agents.serialization import read_checkpoint
from qraq.reports.results import gather, group
from qraq.runs.folder import claim
from qraq.runs.identity import read_config
from qraq.runs.releases import as_begun
from qraq.training.checkpoint import upgrade_checkpoint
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
    assert [each.label["model"] for each in group(gather([stored])[0])] == ["impSL"]
    assert (stored / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_a_run_in_today_s_format_keeps_the_recipe_that_has_since_been_tuned(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "stored" / "0.3.0" / "unfinished", tmp_path / "stored")
    today = repeated(folder)
    assert today["model"]["network"]["hops"] != 4
    assert train(today)["episodes"] == 10240
    assert (
        read_checkpoint(folder / "checkpoints" / "last.ckpt")["qraq"]["config"]["model"]["network"]["hops"]
        == 4
    )


def test_another_command_does_not_take_over_an_earlier_release_s_run(stored):
    with pytest.raises(QraqError, match="cannot resume a different run"):
        train(repeated(stored, "seed=1"))


def test_an_override_that_can_no_longer_be_typed_need_not_be(stored):
    config, then = repeated(stored), read_config(stored)
    then["overrides"] += ["departures.hindsight=0", "~tuned.loc_deep", "reward=paper", "budgets.other=5"]
    (stored / "config.yaml").write_text(yaml.safe_dump(then))
    assert as_begun(config)["lr_decay"] == 0.6
    then["model"]["network"]["_target_"] = "their_helper.Net"
    (stored / "config.yaml").write_text(yaml.safe_dump(then))
    with pytest.raises(QraqError, match=r"names their_helper\.Net"):
        as_begun(config)


def test_format_1_keeps_its_counters_best_state_and_patience():
    old = read_checkpoint(ROOT / "tests" / "stored" / "0.2.0" / "unfinished" / "checkpoints" / "last.ckpt")
    old["qraq"]["config"]["patience"] = 5
    new = upgrade_checkpoint(old)
    assert (new["tally"]["decisions"], new["callbacks"]["BestCheckpoint"]["episodes"]) == (137162, 61440)
    patience = new["callbacks"]["Patience"]
    assert (patience["wait_count"], float(patience["best_score"])) == (2, pytest.approx(-1.76))


def test_an_edited_config_does_not_resume_within_a_release(tmp_path):
    with claim(small_run(tmp_path)):
        (tmp_path / "metrics.json").write_text("{}")
    with pytest.raises(QraqError, match=r"lr_decay was .* and is now 0\.123"):
        train(small_run(tmp_path, "resume=true") | {"lr_decay": 0.123})


def test_a_checkpoint_from_an_earlier_release_scores_as_it_did(stored, tmp_path):
    config = config_for("logger=none", "split=validation", name="evaluate")
    paths = {"checkpoint": str(stored / "checkpoints" / "best.ckpt"), "run_dir": str(tmp_path / "out")}
    assert assess(config | paths)["trajectory_completeness"] == 0.3
