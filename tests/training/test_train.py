import csv

import numpy as np
import pytest
import torch

from qraq import QraqError
from qraq.episodes.batch import Batch
from qraq.episodes.metrics import METRICS
from qraq.paths import CONF
from qraq.runs.folder import claim
from qraq.simulator.records import split_problems
from qraq.simulator.spec import load_spec
from qraq.training.data import Schedule, TrainingBatches
from qraq.training.train import train
from tests.brute_force import rescore
from tests.helpers import json_lines, metrics_in, same_weights, small_run, weights_in

MODELS = sorted(path.stem for path in (CONF / "model").glob("*.yaml"))
TO_SLOT = [
    "model=slotRL",
    "reward=steep",
    "model.learner._target_=qraq.agents.policy_gradient.PolicyGradient",
    "~model.learner.value_weight",
    "~model.learner.focus",
]
TO_MEMORY = [
    "model=impSL",
    "~model.learner.own_order",
    "model.learner._target_=qraq.agents.value.ValueLearner",
]


def curves(folder):
    with (folder / "curves.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "overrides",
    [
        *([f"model={m}"] for m in MODELS),
        TO_SLOT,
        TO_MEMORY,
        ["experiment=paper", "data.train_size=100", "patience=null"],
        ["data=par"],
    ],
    ids=" ".join,
)
def test_every_model_trains_and_reports_what_it_played(overrides, tmp_path):
    config = small_run(tmp_path, *overrides, "episodes=330")
    metrics = train(config)
    problems = list(split_problems(load_spec(config["data"]["name"], test_size=40), "test"))
    assert {key: metrics[key] for key in METRICS} == rescore(
        problems, json_lines(tmp_path / "trajectories.jsonl")
    )
    assert metrics == metrics_in(tmp_path)
    assert metrics["episodes"] == 330 <= metrics["decisions"] <= 3 * 330
    assert len(curves(tmp_path)) >= 10
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("model", "episodes"), [("baseSL", 60_000), ("impRL", 300_000), ("slotSL", 4_000), ("slotRL", 15_000)]
)
def test_models_learn_beyond_never_asking_and_asking_everything(model, episodes, tmp_path):
    size = 64 if "slot" in model else 256
    metrics = train(
        small_run(
            tmp_path,
            f"model={model}",
            f"episodes={episodes}",
            f"batch_size={size}",
            "data.test_size=500",
            "data.validation_size=200",
        )
    )
    frame = max(
        metrics["reference"][name]["trajectory_completeness"] for name in ("never_ask", "ask_everything")
    )
    assert metrics["trajectory_completeness"] > frame + 0.1


def test_a_seed_fixes_the_result_whatever_loads_the_batches(tmp_path):
    for name, overrides in {"a": [], "b": ["loader_workers=1"], "c": ["seed=1"]}.items():
        train(small_run(tmp_path / name, *overrides))
    assert same_weights(weights_in(tmp_path / "a"), weights_in(tmp_path / "b"))
    assert not same_weights(weights_in(tmp_path / "a"), weights_in(tmp_path / "c"))


@pytest.mark.parametrize(("model", "sees_labels"), [("impRL", False), ("slotRL", False), ("slotSL", True)])
def test_only_supervised_learners_notice_scrambled_labels(model, sees_labels, tmp_path, monkeypatch):
    train(small_run(tmp_path / "plain", f"model={model}"))
    honest = Batch.of.__func__

    def scrambled(cls, problems):
        labels = {
            name: np.roll(getattr(problems, name), 1, axis=0) for name in ("relevance", "possible", "depth")
        }
        hidden = (problems.variables > 0) @ (1 << np.arange(2))
        labels["relevance"] &= (hidden[:, None] & ~np.arange(4)).astype(np.uint16)
        return honest(cls, problems._replace(**labels))

    monkeypatch.setattr(Batch, "of", classmethod(scrambled))
    train(small_run(tmp_path / "scrambled", f"model={model}"))
    assert same_weights(weights_in(tmp_path / "plain"), weights_in(tmp_path / "scrambled")) != sees_labels


@pytest.mark.parametrize(
    ("curriculum", "switch"),
    [(["max_share=0.5", "patience=99"], 320), (["max_share=1", "patience=2", "min_gain=100"], 192)],
    ids=["at the cap", "when return stops rising"],
)
def test_the_reward_switches_once(curriculum, switch, tmp_path):
    assert (
        train(small_run(tmp_path, *(f"reward.curriculum.{field}" for field in curriculum)))["switch_episodes"]
        == switch
    )
    assert all(
        float(row["query_reward"]) == (0.05 if int(row["episodes"]) <= switch else -1.1)
        for row in curves(tmp_path)
    )


def test_patience_stops_a_run_and_last_is_later_than_best(tmp_path):
    metrics = train(small_run(tmp_path, "model=impSL", "patience=2", "episodes=6400", "validate_every=32"))
    rows = curves(tmp_path)
    assert metrics["episodes"] < 6400
    assert metrics["validation_completeness"] == max(
        float(row["val/trajectory_completeness"]) for row in rows
    )
    steps = [
        torch.load(tmp_path / "checkpoints" / f"{name}.ckpt", weights_only=True)["global_step"]
        for name in ("best", "last")
    ]
    assert steps == [metrics["best_episodes"] // 32, metrics["episodes"] // 32]


def test_a_pool_is_shared_out_among_ranks_and_reshuffled_each_lap():
    spec, schedule = load_spec("alias", train_size=64), Schedule(128, 32, 32, ranks=2)
    ranks = [TrainingBatches(spec, schedule, seed=0, rank=rank) for rank in range(2)]
    stories = [
        tuple(row[:, :4].flatten().tolist())
        for step in range(4)
        for rank in ranks
        for row in rank[step].words
    ]
    assert len(set(stories[:64])) == 64
    assert set(stories[:64]) == set(stories[64:])
    assert stories[:64] != stories[64:]


def test_a_folder_is_never_overwritten_or_shared(tmp_path):
    train(small_run(tmp_path))
    before = (tmp_path / "metrics.json").read_bytes()
    with pytest.raises(QraqError, match="already holds a run"):
        train(small_run(tmp_path))
    with pytest.raises(QraqError, match=r"model\.name was impRL and is now baseRL"):
        train(small_run(tmp_path, "resume=true", "model=baseRL"))
    with pytest.raises(QraqError, match=r"data\.people was \[2, 3\] and is now \[3, 3\]"):
        train(small_run(tmp_path, "resume=true", "data.people=[3,3]"))
    with claim(small_run(tmp_path, "resume=true")), pytest.raises(QraqError, match="another run is writing"):
        train(small_run(tmp_path, "resume=true"))
    train(small_run(tmp_path, "resume=true"))
    assert (tmp_path / "metrics.json").read_bytes() == before


def test_a_nan_stops_the_run_and_keeps_the_last_good_checkpoint(tmp_path, monkeypatch):
    from qraq.agents.supervised import Supervised

    healthy = Supervised.loss

    def sick(agent, batch):
        loss, figures = healthy(agent, batch)
        return loss * (float("nan") if agent.step == 9 else 1), figures

    monkeypatch.setattr(Supervised, "loss", sick)
    with pytest.raises(QraqError, match=r"NaN.*last\.ckpt is the last good state"):
        train(small_run(tmp_path, "model=impSL"))
    assert all(weights.isfinite().all() for weights in weights_in(tmp_path).values())
    assert not (tmp_path / "metrics.json").exists()


@pytest.mark.parametrize(
    "override",
    [
        "episodes=0",
        "seed=x",
        "batch_size=1.5",
        "model.network.hops=0",
        "model.network.width=wide",
        "optimizer.lr=-1",
        "reward.wrong=2",
        "departures.query_entropy=1",
        "+model.network.depth=2",
        "+trainer.max_steps=5",
        "+trainer.nonsense=1",
    ],
)
def test_a_bad_setting_is_named_before_anything_is_written(override, tmp_path):
    with pytest.raises(QraqError, match=override.lstrip("+").split("=")[0].split(".")[0]):
        train(small_run(tmp_path / "run", override))
    assert not list(tmp_path.iterdir())


def test_other_datasets_are_tested_or_refused_before_training(tmp_path):
    with pytest.raises(QraqError, match="embeddings for 0"):
        train(small_run(tmp_path / "refused", "also_test=[obj]"))
    assert not (tmp_path / "refused").exists()
    assert train(small_run(tmp_path / "run", "also_test=[par]"))["also_test"]["par"]["problems"] == 2000
