"""Stock callbacks and users' own, named in the config."""

import csv

import pytest

from qraq import QraqError
from qraq.training.callbacks import autosave
from qraq.training.train import train
from tests.helpers import same_weights, small_run, weights_in
from tests.training.helpers import COUNTER, Counter, curves

STOP = "+callbacks.stop={_target_:pytorch_lightning.callbacks.EarlyStopping,"
STOP += "monitor:val/answer_accuracy,mode:max,"


def test_early_stopping_ends_a_run_for_good(tmp_path):
    config = small_run(tmp_path, STOP + "stopping_threshold:0.0}", COUNTER, "resume=true")
    Counter.fail_at = "test"
    with pytest.raises(ZeroDivisionError):
        train(config)
    metrics = train(config)
    assert (metrics["episodes"], metrics["best_episodes"], len(curves(tmp_path))) == (64, 64, 1)


def test_a_mistyped_monitor_lists_the_real_ones(tmp_path):
    with pytest.raises(QraqError, match=r"val/acuracy.*val/answer_accuracy"):
        train(small_run(tmp_path, STOP.replace("answer_accuracy", "acuracy") + "patience:1}"))


@pytest.mark.parametrize("step", [8, 10, 11], ids=["a round's first step", "a middle one", "its last"])
def test_callbacks_resume_as_if_unbroken(step, tmp_path, monkeypatch):
    job = [
        COUNTER,
        STOP + "patience:4,min_delta:9}",
        "episodes=1280",
        "resume=true",
        "callbacks=learning_rate",
    ]
    train(small_run(tmp_path / "whole", *job))
    whole, Counter.fail_at = Counter.seen, step
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(autosave, "SAVE_EVERY_SECONDS", 0)
        train(small_run(tmp_path / "broken", *job))
    metrics = train(small_run(tmp_path / "broken", *job))
    counts = {"epochs": 5, "starts": 20, "ends": 20, "validations": 5}
    assert Counter.seen == whole == counts | {"tested": metrics["answer_accuracy"]}
    assert same_weights(weights_in(tmp_path / "whole"), weights_in(tmp_path / "broken"))
    for one, other in zip(curves(tmp_path / "whole"), curves(tmp_path / "broken"), strict=True):
        assert (one["decisions"], one["val/return"]) == (other["decisions"], other["val/return"])
        assert float(one["train/loss"]) == pytest.approx(float(other["train/loss"]))


def test_loggers_get_the_rate_in_use_each_validation_and_the_test(tmp_path):
    job = ["logger=[csv,tensorboard]", "callbacks=learning_rate", "+trainer.log_every_n_steps=1"]
    metrics = train(small_run(tmp_path, *job, "optimizer=adam", "lr_decay=1", "lr_warm_up=0"))
    with (tmp_path / "csv" / "version_0" / "metrics.csv").open() as file:
        rows = list(csv.DictReader(file))

    def column(name, rows=rows):
        return [float(row[name]) for row in rows if row[name]]

    assert column("lr-Adam") == pytest.approx([0.005 * (1 - step / 20) for step in range(20)])
    assert column("val/return") == column("val/return", curves(tmp_path))
    assert column("test/efficiency") == [metrics["efficiency"]]
    events = b"".join(path.read_bytes() for path in (tmp_path / "tensorboard").glob("events.*"))
    assert (events.count(b"val/return"), events.count(b"test/efficiency")) == (10, 1)


def test_a_stock_checkpoint_callback_saves_beside_the_run_s_own(tmp_path):
    every = "+callbacks.every={_target_:pytorch_lightning.callbacks.ModelCheckpoint,save_top_k:-1}"
    train(small_run(tmp_path, every, "episodes=96", "logger=csv"))
    assert len(list(tmp_path.glob("checkpoints/every/*.ckpt"))) == 3


def test_a_state_that_could_not_be_loaded_is_refused_at_the_first_save(tmp_path, monkeypatch):
    monkeypatch.setattr(Counter, "state_dict", lambda _: {"where": tmp_path})
    with pytest.raises(QraqError, match=r"plain data, but one holds a pathlib"):
        train(small_run(tmp_path, COUNTER))


def test_the_profile_is_written(tmp_path):
    train(small_run(tmp_path, "debug=profile"))
    assert "run_training_batch" in (tmp_path / "fit-profile.txt").read_text()
