import os
import signal
from pathlib import Path

import pytest
import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hypothesis import given
from hypothesis import strategies as st

from qraq.cli.folders import name_for
from qraq.cli.keys import unread
from qraq.cli.launch import prepare
from qraq.episodes.metrics import METRICS
from qraq.runs.identity import read_config
from tests.cli.launching import launched
from tests.helpers import ROOT, SMALL, metrics_in, run, same_weights, start, wait_until, weights_in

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


@pytest.mark.parametrize("text", ["3.10", "007", "1e3", "True", "org/qwén 2.5:7b", "a=b"])
def test_a_name_arrives_as_typed(text):
    override, _ = OverridesParser.create().parse_overrides(prepare([f"llm.model={text}", "run_dir=x"]))
    assert override.value() == text


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("model=imprl", ["no model called 'imprl'", "impRL", "slotSL"]),
        ("data=alais", ["no dataset called 'alais'", "alias", "loc_deep"]),
        ("-m model=impRL,imprl", ["no model called 'imprl'"]),
        ("epochs=3", ["epochs:", "key is episodes"]),
        ("model.width=3", ["model.width:", "key is model.network.width"]),
        ("+lr=0.1", ["lr:", "key is optimizer.lr"]),
        ("++epsiodes=10", ["epsiodes:", "key is episodes"]),
        ("+model={width:3}", ["model.width:", "key is model.network.width"]),
        ("+departures.hindsigt=0", ["key is departures.hindsight"]),
        ("+checkpoint=x.ckpt", ["checkpoint:", "key is init_from"]),
        ("+tuned.alias.lr=0.1", ["tuned.alias.lr:"]),
        ("+logger.projet=x", ["key is logger.project"]),
        ("model=slotRL +departures.hindsight=0", ["departures.hindsight:"]),
        ("model=slotRL +ladder=4_hindsight", ["departures."]),
        ("model.learner.hindsight=1 departures.hindsight=2", ["departures.hindsight:"]),
        ("model=impSL reward=paper", ["uses no reward"]),
        ("model=slotSL ++reward.query=-1", ["reward.query:", "uses no reward"]),
        ("experiment=paper lr_warm_up=0.1", ["lr_warm_up: does nothing"]),
        ("+data.peple=3", ["'peple'", "nearest is people"]),
        ("+budgets.alias=5", ["budgets.alias:", "key is episodes"]),
        ("trainer.gradient_clip_val=1", ["write +trainer.gradient_clip_val="]),
        ("experiment=paper +ladder=4_hindsight", ["ladder:"]),
        ("~trainer.devices", ["cannot be removed"]),
        ("logger=null", ["logger=none"]),
        ("seed=[1", ["seed"]),
        ("seed=" + "9" * 26, ["seed: must be at most"]),
        ("resume=no", ["resume: must be true or false"]),
        ("recipe=[a]", ["recipe: must be text"]),
    ],
)
def test_an_override_that_would_do_nothing_or_harm_is_refused_by_name(command, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reason = launched(*command.split(), "episodes=1")
    assert all(word in reason for word in words), reason
    assert not list(tmp_path.rglob("run.json"))


def test_a_key_is_read_only_through_one_that_is():
    config = {"a": "${b.c}", "b": {"c": "${.d}", "d": 1, "e": "${f}"}, "f": 2, "g": {"h": 3}}
    assert unread(config, ["a", "g.*"]) == ["b.e", "f"]


def test_a_typo_in_a_user_s_own_file_is_refused(tmp_path):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment" / "mine.yaml").write_text("# @package _global_\nepsiodes: 10\n")
    assert "epsiodes:" in launched("--config-dir", tmp_path, "experiment=mine", f"run_dir={tmp_path / 'run'}")


def test_optuna_finds_the_trial_with_the_best_validation(tmp_path):
    search = ["hparams_search=optuna", "hydra.sweeper.n_trials=3", "model=impSL", "model.network.width=10"]
    assert launched(*search, *JOB, f"run_dir={tmp_path / 'a séarch'}") is None
    trials = sorted(tmp_path.glob("*/trial_*"), key=lambda trial: -metrics_in(trial)["validation_objective"])
    found = yaml.safe_load((tmp_path / "a séarch" / "optimization_results.yaml").read_text())
    assert (len(trials), found["best_value"]) == (3, metrics_in(trials[0])["validation_objective"])
    assert found["best_params"]["optimizer.lr"] in [read_config(trial)["optimizer"]["lr"] for trial in trials]


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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


def test_the_example_of_extending_runs(tmp_path, monkeypatch):
    own = ["--config-dir", ROOT / "examples" / "conf", "model=averageRL", "data=crowd", "reward=gentle"]
    monkeypatch.syspath_prepend(ROOT / "examples")
    own += ["+callbacks.level={_target_:own_callback.FirstToReach,level:0}", "logger=csv"]
    assert launched(*own, *SMALL, "episodes=640", f"run_dir={tmp_path}") is None
    assert (metrics_in(tmp_path)["model"], metrics_in(tmp_path)["data"]) == ("averageRL", "crowd")
    assert "episodes_to_level" in (tmp_path / "csv" / "version_0" / "metrics.csv").read_text()
    examples = [ROOT / "examples" / f"{name}.py" for name in ("average_network", "own_callback")]
    page = (ROOT / "docs" / "extending.md").read_text()
    for path in [*examples, *(ROOT / "examples" / "conf").rglob("*.yaml")]:
        assert path.read_text() in page


def test_a_missing_checkpoint_gets_one_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert launched("init_from=my runs/é=1.ckpt") == "my runs/é=1.ckpt: there is no such checkpoint file."
    assert not list(tmp_path.iterdir())
