"""What wandb was told, read back from its offline files."""

import json
import os
import shutil
import struct
from types import SimpleNamespace

import pytest
import yaml
from pytorch_lightning.utilities import rank_zero_only
from wandb.proto.wandb_internal_pb2 import Record

from qraq.reports.dashboard import SECTIONS
from qraq.runs.curves import read_curves
from qraq.runs.identity import read_config
from qraq.runs.tracking import choose_mode, has_key
from qraq.training.train import train
from tests.cli.launching import launched
from tests.helpers import ROOT, SMALL, config_for, metrics_in, small_run
from tests.training.helpers import COUNTER, Counter

BLOCK, HEADER = 32768, 7


def records(path):
    """A LevelDB log: blocks of pieces, each with a checksum, a length and whether it ends a record."""
    content, at, pieces = path.read_bytes(), HEADER, b""
    while at + HEADER <= len(content):
        _, length, kind = struct.unpack_from("<IHB", content, at)
        pieces += content[at + HEADER : at + HEADER + length]
        at += HEADER + length
        at += -at % BLOCK if -at % BLOCK < HEADER else 0
        if kind in (1, 4):
            yield Record.FromString(pieces)
            pieces = b""


def as_dict(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


def sessions(folder):
    for path in sorted(folder.glob("wandb/offline-run-*/*.wandb")):
        found = list(records(path))
        yield {
            "run": next(r.run for r in found if r.HasField("run")),
            "history": [as_dict(r.history.item) for r in found if r.HasField("history")],
            "exit": next(r.exit.exit_code for r in found if r.HasField("exit")),
            "files": path.parent / "files",
        }


def test_each_job_of_a_sweep_is_a_run_and_a_failed_one_loses_no_other(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sweep = ["-m", "data=loc_tiny", "episodes=640", *SMALL, "optimizer.lr=1e30,0.01", "seed=0,1"]
    sweep.append("reward.curriculum.max_share=0.15")  # so that the first validation is a warm one
    assert "Some jobs failed" in launched(*sweep)
    errors = capsys.readouterr().err
    assert "NaN" in errors and "wandb sync" in errors and "Traceback" not in errors
    folders = sorted(path.parent for path in tmp_path.glob("runs/*/*/*/config.yaml"))
    failed, good = ([f for f in folders if read_config(f)["optimizer"]["lr"] == lr] for lr in (1e30, 0.01))
    assert [session["exit"] for folder in failed + good for session in sessions(folder)] == [1, 1, 0, 0]
    first, second = (next(sessions(folder)) for folder in good)
    assert (first["run"].display_name, second["run"].display_name) == (
        "impRL-loc_tiny-seed0",
        "impRL-loc_tiny-seed1",
    )
    assert first["run"].run_group == second["run"].run_group != ""
    config = as_dict(second["run"].config.update)
    assert (config["seed"], config["data"]["people"], config["optimizer"]["lr"]) == (1, [2, 3], 0.01)

    *curves, test = second["history"]
    assert [row["episodes"] for row in curves] == list(range(64, 641, 64))
    assert (curves[0]["query_reward"], curves[-1]["query_reward"]) == (0.05, -1.1)
    assert {*SECTIONS["Validation"], *SECTIONS["Training"], *SECTIONS["Completeness by depth"][:3]} <= curves[
        0
    ].keys()
    metrics = metrics_in(good[1])
    for name in ("trajectory_completeness", "efficiency", "mean_cost"):
        assert test[f"test/{name}"] == metrics[name]
    assert test["reference_efficiency/follow"] == metrics["reference"]["follow"]["efficiency"]
    for kind in ("verdicts", "endings"):
        assert {name: test[f"test_{kind}/{name}"] for name in metrics[kind]} == metrics[kind]
    table = json.loads(next(second["files"].rglob("dialogues*.json")).read_text())
    assert all(
        row[3].count("?") == row[3].count("(good)") + row[3].count("(wasted)") for row in table["data"]
    )
    assert len(table["data"]) == 30
    assert [path.name for path in tmp_path.iterdir()] == ["runs"]

    finished = (good[0] / "metrics.json").stat().st_mtime_ns
    launched(*sweep, "resume=true")
    assert capsys.readouterr().err.count("already finished") == 2
    assert (good[0] / "metrics.json").stat().st_mtime_ns == finished


@pytest.mark.parametrize("killed", [False, True])
def test_a_resumed_run_logs_each_validation_once_under_one_id(killed, tmp_path, monkeypatch):
    monkeypatch.setattr(rank_zero_only, "rank", 3)  # as SLURM_PROCID=3 would have it
    config = small_run(tmp_path, "model=impSL", "logger=wandb", "resume=true", COUNTER)
    Counter.fail_at = 9
    with pytest.raises(ZeroDivisionError):
        train(config)
    (first,) = tmp_path.glob("wandb/offline-run-*")
    if killed:  # kill -9 leaves wandb's file empty
        shutil.rmtree(tmp_path / "wandb")
    else:  # two sessions within one second would share a name
        first.rename(first.with_name("offline-run-0"))
    train(config)
    parts = list(sessions(tmp_path))
    assert {part["run"].run_id for part in parts} == {first.name.split("-")[-1]}
    *rows, _ = (row for part in parts for row in part["history"])
    assert [row["_step"] for row in rows] == list(range(2, 21, 2))
    assert [row["val/return"] for row in rows] == [row["val/return"] for row in read_curves(tmp_path)]


@pytest.mark.parametrize(
    ("environment", "mode"),
    [
        ({}, "offline"),
        ({"WANDB_API_KEY": "k" * 40}, "online"),
        ({"WANDB_API_KEY": "k" * 40, "WANDB_MODE": "offline"}, "offline"),
    ],
)
def test_a_key_turns_logging_online(environment, mode, monkeypatch):
    import wandb

    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    settings = wandb.Settings()
    settings.update_from_env_vars(os.environ)
    monkeypatch.setattr(wandb, "setup", lambda: SimpleNamespace(settings=settings))  # so nothing connects
    assert choose_mode(None) == mode


def test_a_key_in_netrc_counts(tmp_path, monkeypatch):
    import wandb

    (tmp_path / "netrc").write_text(f"machine api.wandb.ai login user password {'k' * 40}")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setattr(wandb, "setup", lambda: SimpleNamespace(settings=wandb.Settings()))
    assert has_key()


def test_the_wandb_sweep_file_names_real_settings():
    sweep = yaml.safe_load((ROOT / "examples" / "wandb_sweep.yaml").read_text())
    chosen = {
        name: values.get("values", [values.get("max")])[0] for name, values in sweep["parameters"].items()
    }
    config = config_for(*sweep["command"][3:-1], *(f"{name}={value}" for name, value in chosen.items()))
    assert config["optimizer"]["lr"] == chosen["optimizer.lr"]
    assert not chosen.keys() & config.keys()  # wandb would lock that whole section
    assert sweep["metric"]["name"] in SECTIONS["Validation"]
