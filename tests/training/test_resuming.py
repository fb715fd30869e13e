"""Real processes, stopped by real signals. They are forked, to spare each one its imports."""

import multiprocessing
import os
import random
import resource
import signal
import sys
import time
from pathlib import Path

import pytest

from qraq.agents.serialization import read_checkpoint
from qraq.training.train import train
from tests.helpers import metrics_in, same_weights, small_run, weights_in
from tests.training.helpers import COUNTER, Counter, curves

JOB = ["episodes=4800", "validate_every=320", "reward.curriculum.max_share=0.4", "resume=true"]
TIMED = ("train_seconds", "waiting_seconds")


def fork(config, prepare=lambda: None):
    def job():
        sys.stderr = sys.__stderr__
        prepare()
        train(config)

    process = multiprocessing.get_context("fork").Process(target=job)
    process.start()
    return process


def wait_for_rounds(rounds, folder, process):
    while not ((folder / "curves.csv").exists() and len(curves(folder)) >= rounds):
        assert process.is_alive()
        time.sleep(0.005)


def untimed(folder):
    return {key: value for key, value in metrics_in(folder).items() if key not in TIMED}


@pytest.mark.parametrize(
    ("variant", "stops"),
    [
        ("loader_workers=2", [(2, signal.SIGTERM), (7, signal.SIGINT), (11, signal.SIGKILL)]),
        ("trainer=ddp", [(7, signal.SIGTERM)]),
        pytest.param("trainer=ddp", [(2, signal.SIGINT), (7, signal.SIGKILL)], marks=pytest.mark.slow),
    ],
)
def test_a_job_whose_every_process_is_signalled_ends_like_an_unbroken_one(variant, stops, tmp_path, capfd):
    whole, broken = tmp_path / "whole", tmp_path / "a broken rün"
    for rounds, number in stops:
        process = fork(small_run(broken, *JOB, variant))
        wait_for_rounds(rounds, broken, process)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        assert children
        for pid in (*children, process.pid):
            os.kill(int(pid), number)
        process.join()
        errors = capfd.readouterr().err
        if number != signal.SIGKILL:
            assert (process.exitcode, "resume=true" in errors, "Traceback" in errors) == (
                128 + number,
                True,
                False,
            )
        assert not (broken / "metrics.json").exists()
    for folder in (whole, broken):
        train(small_run(folder, *JOB, variant))
    for name in ("last", "best"):
        assert same_weights(weights_in(whole, name), weights_in(broken, name))
    assert untimed(whole) == untimed(broken)
    assert len(curves(broken)) == 15
    assert metrics_in(broken)["episodes"] == 4800 < metrics_in(broken)["decisions"]


@pytest.mark.parametrize("model", ["slotRL", "impPPO"])
def test_other_learners_resume_within_a_round(model, tmp_path, monkeypatch):
    whole, broken = (small_run(tmp_path / name, f"model={model}", COUNTER, "resume=true") for name in "ab")
    train(whole)
    monkeypatch.setattr("qraq.training.callbacks.autosave.SAVE_EVERY_SECONDS", 0)
    Counter.fail_at = 9
    with pytest.raises(ZeroDivisionError):
        train(broken)
    train(broken)
    assert same_weights(weights_in(tmp_path / "a"), weights_in(tmp_path / "b"))


def test_a_failed_save_is_an_error_and_spares_the_earlier_checkpoint(tmp_path, capfd):
    config = small_run(tmp_path, *JOB)
    process = fork(config)
    wait_for_rounds(2, tmp_path, process)
    process.terminate()
    process.join()
    last = tmp_path / "checkpoints" / "last.ckpt"
    before, limit = last.read_bytes(), last.stat().st_size // 2
    fork(config, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))).join()
    assert ".ckpt: could not be saved" in capfd.readouterr().err
    assert last.read_bytes() == before
    assert read_checkpoint(last.with_name("best.ckpt"))["global_step"] > 0
    assert sorted(path.name for path in last.parent.iterdir()) == ["best.ckpt", "last.ckpt"]


def test_kills_at_random_moments_lose_nothing(tmp_path, monkeypatch):
    """Saving at every step makes many of the kills land inside a save."""
    job = ["episodes=4800", "validate_every=96", "resume=true", "patience=40"]
    whole, broken = (small_run(tmp_path / name, *job) for name in ("whole", "broken"))
    train(whole)
    chance, last = random.Random(0), tmp_path / "broken" / "checkpoints" / "last.ckpt"
    with monkeypatch.context() as patch:
        patch.setattr("qraq.training.callbacks.autosave.SAVE_EVERY_SECONDS", 0)
        for _ in range(12):
            before = last.exists() and last.stat().st_mtime_ns
            process = fork(broken)
            while (last.exists() and last.stat().st_mtime_ns) == before:
                assert process.is_alive()
                time.sleep(0.001)
            time.sleep(chance.uniform(0, 0.1))
            process.kill()
            process.join()
    assert read_checkpoint(last)["global_step"] > 0
    train(broken)
    for name in ("last", "best"):
        assert same_weights(weights_in(tmp_path / "whole", name), weights_in(tmp_path / "broken", name))
    assert untimed(tmp_path / "whole") == untimed(tmp_path / "broken")
