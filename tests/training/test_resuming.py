"""Real processes, stopped by real signals."""

import multiprocessing
import random
import resource
import signal
import time

import pytest

from qraq.agents.value import ValueLearner
from qraq.training import keeper
from qraq.training.checkpoint import read_checkpoint
from qraq.training.train import train
from tests.helpers import (
    SMALL,
    metrics_in,
    refused,
    run,
    same_weights,
    small_run,
    start,
    wait_until,
    weights_in,
)

JOB = [
    "data=loc_tiny",
    "episodes=9600",
    "validate_every=640",
    "logger=none",
    "reward.curriculum.max_share=0.4",
    *SMALL,
]
TIMED = ("train_seconds", "waiting_seconds")


def rounds_done(folder):
    path = folder / "curves.csv"
    return len(path.read_text().splitlines()) - 1 if path.exists() else 0


def untimed(folder):
    return {key: value for key, value in metrics_in(folder).items() if key not in TIMED}


@pytest.mark.parametrize(
    "variant", [["model=impRL"], ["model=impRL", "trainer=ddp"]], ids=["one process", "two ranks"]
)
def test_a_broken_run_ends_like_an_unbroken_one(variant, tmp_path):
    whole, broken = tmp_path / "whole", tmp_path / "a broken rün"
    assert run("train.py", *JOB, *variant, f"run_dir={whole}").returncode == 0
    stops = [(2, signal.SIGINT), (8, signal.SIGKILL), (11, signal.SIGTERM)]
    for rounds, number in stops[len(variant) - 1 :]:
        process = start("train.py", *JOB, *variant, f"run_dir={broken}", "resume=true")
        wait_until(lambda rounds=rounds: rounds_done(broken) >= rounds, process)
        process.send_signal(number)
        _, errors = process.communicate()
        if number != signal.SIGKILL:
            assert (process.returncode, "resume=true" in errors, "Traceback" in errors) == (
                128 + number,
                True,
                False,
            )
        assert not (broken / "metrics.json").exists()
    assert run("train.py", *JOB, *variant, f"run_dir={broken}", "resume=true").returncode == 0
    for name in ("last", "best"):
        assert same_weights(weights_in(whole, name), weights_in(broken, name))
    assert untimed(whole) == untimed(broken)
    assert rounds_done(broken) == 15


def test_a_failed_save_is_an_error_and_spares_the_earlier_checkpoint(tmp_path):
    process = start("train.py", *JOB, f"run_dir={tmp_path}")
    wait_until(lambda: rounds_done(tmp_path) >= 2, process)
    process.terminate()
    process.communicate()
    last = tmp_path / "checkpoints" / "last.ckpt"
    before, limit = last.read_bytes(), last.stat().st_size // 2
    result = run(
        "train.py",
        *JOB,
        f"run_dir={tmp_path}",
        "resume=true",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    refused(result, ".ckpt: could not be saved")
    assert last.read_bytes() == before
    assert read_checkpoint(last.with_name("best.ckpt"))["global_step"] > 0
    assert sorted(path.name for path in last.parent.iterdir()) == ["best.ckpt", "last.ckpt"]


def test_twenty_kills_at_random_moments_lose_nothing(tmp_path):
    """Saving after every step makes many of the kills land inside a save."""
    whole, broken = (
        small_run(tmp_path / name, "episodes=6400", "validate_every=32", "resume=true")
        for name in ("whole", "broken")
    )
    train(whole)
    chance, step, last = random.Random(0), 0, tmp_path / "broken" / "checkpoints" / "last.ckpt"
    for _ in range(20):
        before = last.exists() and last.stat().st_mtime_ns
        process = multiprocessing.get_context("fork").Process(target=train, args=[broken])
        process.start()
        while (last.exists() and last.stat().st_mtime_ns) == before:
            assert process.is_alive()
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.05))
        process.kill()
        process.join()
        read_checkpoint(last.with_name("best.ckpt"))
        step, earlier = read_checkpoint(last)["global_step"], step
        assert step > earlier
    train(broken)
    assert same_weights(weights_in(tmp_path / "whole"), weights_in(tmp_path / "broken"))


def test_the_clock_saves_between_validations(tmp_path, monkeypatch):
    whole, broken = (
        small_run(tmp_path / name, "model=slotRL", "resume=true") for name in ("whole", "broken")
    )
    train(whole)
    healthy = ValueLearner.loss
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(keeper, "SAVE_EVERY_SECONDS", 0)
        patch.setattr(
            ValueLearner, "loss", lambda agent, batch: 1 / 0 if agent.step == 9 else healthy(agent, batch)
        )
        train(broken)
    assert read_checkpoint(tmp_path / "broken" / "checkpoints" / "last.ckpt")["global_step"] == 9
    train(broken)
    assert same_weights(weights_in(tmp_path / "whole"), weights_in(tmp_path / "broken"))
