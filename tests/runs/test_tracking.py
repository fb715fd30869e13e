"""What wandb was told, read back from its offline files."""

import json
import struct

import pytest
import yaml
from wandb.proto.wandb_internal_pb2 import Record

from qraq.agents.supervised import Supervised
from qraq.reports.dashboard import SECTIONS, workspace
from qraq.runs.folder import read_config
from qraq.runs.tracking import choose_mode
from qraq.training.train import train
from tests.helpers import ROOT, SMALL, config_for, metrics_in, refused, run, small_run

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


def test_each_job_of_a_sweep_is_a_run_and_a_failed_one_loses_no_other(tmp_path):
    sweep = ["-m", "data=loc_tiny", "episodes=640", *SMALL, "optimizer.lr=1e30,0.01", "seed=0,1"]
    refused(run("train.py", *sweep, cwd=tmp_path, stdin=-3), "Some jobs failed", "NaN", "wandb sync")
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
    assert test["test/trajectory_completeness"] == metrics_in(good[1])["trajectory_completeness"]
    table = json.loads(next(second["files"].rglob("dialogues*.json")).read_text())
    assert all(
        row[3].count("?") == row[3].count("(good)") + row[3].count("(wasted)") for row in table["data"]
    )
    assert len(table["data"]) == 30
    assert [path.name for path in tmp_path.iterdir()] == ["runs"]

    finished = (good[0] / "metrics.json").stat().st_mtime_ns
    again = run("train.py", *sweep, "resume=true", cwd=tmp_path)
    assert again.stderr.count("already finished") == 2
    assert (good[0] / "metrics.json").stat().st_mtime_ns == finished


def test_a_resumed_run_keeps_its_id_and_its_steps_go_on(tmp_path, monkeypatch):
    config, healthy = small_run(tmp_path, "model=impSL", "logger=wandb", "resume=true"), Supervised.loss
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(
            Supervised, "loss", lambda agent, batch: 1 / 0 if agent.step == 9 else healthy(agent, batch)
        )
        train(config)
    for folder in tmp_path.glob("wandb/offline-run-*"):  # two sessions within one second would share a name
        folder.rename(folder.with_name("offline-run-0"))
    train(config)
    first, second = sessions(tmp_path)
    assert first["run"].run_id == second["run"].run_id
    assert [row["_step"] for row in first["history"] + second["history"][:-1]] == list(range(2, 21, 2))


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

    for name, value in (
        environment | {"WANDB_ERROR_REPORTING": "false", "WANDB_BASE_URL": "http://127.0.0.1:9"}
    ).items():
        monkeypatch.setenv(name, value)
    try:
        assert choose_mode(None) == mode
    finally:
        wandb.teardown()


def test_the_wandb_sweep_file_names_real_settings():
    sweep = yaml.safe_load((ROOT / "examples" / "wandb_sweep.yaml").read_text())
    chosen = {
        name: values.get("values", [values.get("max")])[0] for name, values in sweep["parameters"].items()
    }
    config = config_for(*(f"{name}={value}" for name, value in chosen.items()))
    assert config["optimizer"]["lr"] == chosen["optimizer.lr"]
    assert sweep["metric"]["name"] in SECTIONS["Validation"]


def test_the_dashboard_is_a_valid_workspace():
    layout = workspace("team", "qraq")._to_model().model_dump_json()
    assert all(key in layout for keys in SECTIONS.values() for key in keys)
