import os
import signal
from pathlib import Path

import pytest
from hydra.core.override_parser.overrides_parser import OverridesParser
from hypothesis import given
from hypothesis import strategies as st

from qraq.cli.folders import name_for
from qraq.cli.launch import prepare
from qraq.episodes.metrics import METRICS
from tests.helpers import ROOT, SMALL, metrics_in, refused, run, same_weights, start, wait_until, weights_in

JOB = ["data=loc_tiny", "episodes=640", "logger=none", *SMALL]


@given(st.text("aé ',=\\()[]:", min_size=1))
def test_any_path_survives_hydras_grammar(name):
    (override,) = OverridesParser.create().parse_overrides(prepare([f"run_dir=/{name}"]))
    assert override.value() == f"/{name}"


def test_folder_names_are_plain_and_tell_jobs_apart():
    assert (
        name_for(["seed=0", "data=alias", "resume=true", "model=impRL", "hydra/launcher=joblib"])
        == "impRL-alias-seed_0"
    )
    names = {name_for([f"data.people={people}"]) for people in ("[2,3]", "[2, 3]", "'2,3'")}
    assert len(names) == 3
    assert not set("=[]', ") & set("".join(names))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["model=imprl"], ["no model called 'imprl'", "impRL", "slotSL"]),
        (["data=alais"], ["no dataset called 'alais'", "alias", "loc_deep"]),
        (["-m", "model=impRL,imprl"], ["no model called 'imprl'"]),
        (["epochs=3"], ["epochs"]),
        (["seed=[1"], ["seed"]),
    ],
)
def test_a_mistyped_option_lists_the_valid_ones(arguments, words, tmp_path):
    refused(run("train.py", *arguments, cwd=tmp_path), *words)


def test_a_parallel_sweep_with_loader_workers_gives_a_report(tmp_path):
    sweep = [
        "-m",
        "seed=0,1",
        "loader_workers=1",
        "hydra/launcher=joblib",
        f"hydra.sweep.dir={tmp_path / 'a swéep'}",
    ]
    assert run("train.py", *sweep, *JOB, cwd=tmp_path).returncode == 0
    mean = (
        sum(metrics_in(path.parent)["answer_accuracy"] for path in tmp_path.glob("a swéep/*/metrics.json"))
        / 2
    )
    table = run("qraq", "report", tmp_path, "--format", "markdown").stdout
    assert f" episodes=640 | 2 | {100 * mean:.1f} ±" in table


def test_a_sweep_of_two_rank_jobs_runs_each_once_and_tests_like_one_process(tmp_path):
    one_each = ["batch_size=2", "episodes=60"]  # so that a rank often has no query in its batch
    result = run(
        "train.py", "-m", "model=impRL,slotRL", "trainer=ddp", *JOB, *one_each, f"run_dir={tmp_path}"
    )
    assert (result.returncode, result.stdout.count("Results are in")) == (0, 2), result.stderr
    for folder in tmp_path.glob("slotRL*"):
        trained = metrics_in(folder)
        run(
            "evaluate.py",
            f"checkpoint={folder}/checkpoints/best.ckpt",
            "logger=none",
            f"run_dir={tmp_path}/again",
        )
    assert [metrics_in(tmp_path / "again")[key] for key in METRICS] == [trained[key] for key in METRICS]
    assert trained["episodes"] == 60 < trained["decisions"]


def test_a_requeued_submitit_job_resumes(tmp_path):
    job = [*JOB, "episodes=9600", "validate_every=640"]
    process = start("train.py", "-m", "hydra/launcher=submitit_local", *job, f"run_dir={tmp_path / 'sweep'}")
    wait_until(lambda: list(tmp_path.glob("sweep/*/checkpoints/last.ckpt")), process)
    (controller,) = (
        path.name for path in (tmp_path / "sweep" / ".submitit").iterdir() if path.name.isdigit()
    )
    (task,) = Path(f"/proc/{controller}/task/{controller}/children").read_text().split()
    os.kill(int(task), signal.SIGUSR2)  # Slurm's warning of pre-emption
    assert process.wait() == 0, process.communicate()[1]
    assert "preempted" in "".join(path.read_text() for path in tmp_path.rglob("*_log.*"))
    run("train.py", *job, f"run_dir={tmp_path / 'whole'}")
    (resumed,) = tmp_path.glob("sweep/*/metrics.json")
    assert same_weights(weights_in(resumed.parent), weights_in(tmp_path / "whole"))


def test_the_example_of_extending_runs(tmp_path):
    own = ["--config-dir", ROOT / "examples" / "conf", "model=averageRL", "data=crowd", "reward=gentle"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "examples")}
    result = run("train.py", *own, *JOB[1:], f"run_dir={tmp_path}", env=environment)
    assert result.returncode == 0, result.stderr
    assert (metrics_in(tmp_path)["model"], metrics_in(tmp_path)["data"]) == ("averageRL", "crowd")
    page = (ROOT / "docs" / "extending.md").read_text()
    for path in [ROOT / "examples" / "average_network.py", *(ROOT / "examples" / "conf").rglob("*.yaml")]:
        assert path.read_text() in page


def test_a_missing_checkpoint_gets_one_line(tmp_path):
    result = run("evaluate.py", "checkpoint=my runs/é=1.ckpt", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (1, "my runs/é=1.ckpt: there is no such checkpoint file.\n")
    assert not list(tmp_path.iterdir())
