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
from tests.helpers import ROOT, json_lines, metrics_in, same_weights, small_run, weights_in
from tests.training.helpers import curves

MODELS = sorted(path.stem for path in (CONF / "model").glob("*.yaml"))
STORED_CURVES = ROOT / "tests" / "stored" / "0.2.0" / "unfinished" / "curves.csv"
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


@pytest.mark.parametrize(
    "overrides",
    [
        *([f"model={m}"] for m in MODELS if not m.startswith("base")),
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


@pytest.mark.parametrize(
    ("model", "episodes"),
    [
        ("baseSL", 40_000),
        ("slotSL", 4_000),
        pytest.param("impRL", 300_000, marks=pytest.mark.slow),
        ("slotRL", 15_000),
    ],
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
    job = [f"model={model}", "patience=3"]
    plain = train(small_run(tmp_path / "plain", *job))
    honest = Batch.of.__func__

    def scrambled(cls, problems):
        if problems.size == 40:  # the test, which the reference agents must be able to play
            return honest(cls, problems)
        labels = {
            name: np.roll(getattr(problems, name), 1, axis=0) for name in ("relevance", "possible", "depth")
        }
        hidden = (problems.variables > 0) @ (1 << np.arange(2))
        labels["relevance"] &= (hidden[:, None] & ~np.arange(4)).astype(np.uint16)
        return honest(cls, problems._replace(**labels))

    monkeypatch.setattr(Batch, "of", classmethod(scrambled))
    train(small_run(tmp_path / "scrambled", *job))
    judged = ([row["val/trajectory_completeness"] for row in curves(run)] for run in tmp_path.iterdir())
    assert next(judged) != next(judged)
    for name in ("last", "best"):
        pair = (weights_in(tmp_path / each, name) for each in ("plain", "scrambled"))
        assert same_weights(*pair) != sees_labels
    assert plain["saw_labels"] is sees_labels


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


def test_reward_picks_the_best_state_after_the_switch(tmp_path):
    metrics = train(small_run(tmp_path, "reward.curriculum.max_share=0.5", "reward.curriculum.query=3"))
    rows = [{name: float(value or 0) for name, value in row.items()} for row in curves(tmp_path)]
    best = max(reversed([row for row in rows if row["switched"]]), key=lambda row: row["val/return"])
    assert max(row["val/return"] for row in rows) > best["val/return"]
    assert (metrics["best_episodes"], metrics["validation_objective"]) == (
        best["episodes"],
        best["val/return"],
    )
    assert best["val/return"] == pytest.approx(
        -5 + 6 * best["val/answer_accuracy"] - 1.1 * best["val/mean_queries"]
    )
    assert (tmp_path / "curves.csv").read_text().split("\n")[0] == STORED_CURVES.read_text().split("\n")[0]


def test_a_run_that_never_switches_tests_its_last_state(tmp_path):
    job = ["reward.curriculum.max_share=1", "reward.curriculum.patience=99", "patience=1"]
    assert train(small_run(tmp_path, *job))["best_episodes"] == 640
    assert same_weights(weights_in(tmp_path, "best"), weights_in(tmp_path, "last"))


def test_early_validations_add_rows_and_change_nothing_else(tmp_path):
    job = ["episodes=1280", "reward.curriculum.max_share=1", "reward.curriculum.patience=2"]
    job.append("reward.curriculum.min_gain=100")
    for count in (0, 2):
        train(small_run(tmp_path / str(count), *job, f"early_validations={count}"))
    assert [int(row["episodes"]) for row in curves(tmp_path / "2")][:4] == [32, 64, 128, 256]
    assert same_weights(weights_in(tmp_path / "0"), weights_in(tmp_path / "2"))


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


def test_a_folder_is_never_overwritten_or_shared(tmp_path, monkeypatch):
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
    monkeypatch.delattr("qraq.training.train.build_learning")  # a finished run simulates nothing
    train(small_run(tmp_path, "resume=true"))
    assert (tmp_path / "metrics.json").read_bytes() == before


@pytest.mark.parametrize("name", ["run.json", "curves.csv", "curves.png", "config.yaml", "metrics.json"])
def test_a_user_s_own_file_is_never_overwritten(name, tmp_path):
    (tmp_path / name).write_text('{"id": "mine"}')
    for resume in ("true", "false"):
        with pytest.raises(QraqError, match=f"{name}: is not from a qraq run"):
            train(small_run(tmp_path, f"resume={resume}"))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, '{"id": "mine"}')]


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
        "lr_decay=nan",
        "growth=2",
        "compile=no",
        "patience=-1",
        "also_test=loc",
        "reward.curriculum=3",
        "+trainer.precision=bf16-mixed",
        "+trainer.precision=16-true",
        "+callbacks.mine._target_=os.getcwd",
        "+optimizer.momentum=0.9",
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


def test_other_datasets_are_tested_or_refused_before_training(tmp_path, monkeypatch):
    monkeypatch.setattr("qraq.training.data.load_spec", lambda name: load_spec(name, test_size=25))
    with pytest.raises(QraqError, match="embeddings for 0"):
        train(small_run(tmp_path / "refused", "also_test=[obj]"))
    assert not (tmp_path / "refused").exists()
    other = train(small_run(tmp_path / "run", "model=slotSL", "also_test=[priced]"))["also_test"]["priced"]
    assert (other["problems"], other["reference"]["optimal"]["efficiency"]) == (25, 1)
    assert 'cannot say "cannot tell"' in other["notes"][0]
