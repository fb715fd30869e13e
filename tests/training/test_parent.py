"""init_from."""

import shutil

import pytest
import torch

from qraq import QraqError
from qraq.training.assembly import build_learning
from qraq.training.checkpoint import load_agent
from qraq.training.parent import with_parent
from qraq.training.train import train
from tests.helpers import ROOT, opening, simulated, small_run
from tests.training.helpers import COUNTER, Counter

STORED = ROOT / "tests" / "stored" / "0.2.0"
MEMORY, SLOT = (STORED / name / "checkpoints" / "best.ckpt" for name in ("finished_memory", "finished_slot"))


def child(folder, parent, *overrides):
    return small_run(folder, *overrides) | {"init_from": str(parent), "overrides": list(overrides)}


@pytest.mark.parametrize(
    ("parent", "job"),
    [
        (MEMORY, ["model=impSL", "data=priced"]),
        (MEMORY, ["data=par"]),
        (SLOT, ["model=slotSL", "data=everything"]),
    ],
)
def test_a_child_starts_with_its_parent_s_scores_whatever_words_it_adds(parent, job, tmp_path):
    agent, data = build_learning(with_parent(child(tmp_path, parent, *job)))
    before, stories = load_agent(parent)[0], opening(simulated("loc_tiny", 30))
    assert (
        set(data.vocabulary.words)
        <= set(agent.network.vocabulary.words)
        != set(before.network.vocabulary.words)
    )
    torch.testing.assert_close(agent(stories), before(stories))
    assert not agent.plan.pretrain


def test_labels_are_remembered_down_the_line(tmp_path):
    first, second, third = (tmp_path / name for name in ("first", "second", "third"))
    train(small_run(first, "model=impSL", "episodes=64"))
    metrics = train(child(second, first / "checkpoints" / "best.ckpt", "model=impRL", "episodes=64"))
    assert (metrics["init_from"]["model"], metrics["saw_labels"], metrics["objective"]) == (
        "impSL",
        True,
        "val/return",
    )
    config = child(third, second / "checkpoints" / "last.ckpt", "episodes=64", "resume=true", COUNTER)
    Counter.fail_at = 1
    with pytest.raises(ZeroDivisionError):
        train(config)
    shutil.rmtree(second)  # resuming does not need it
    assert train(config)["saw_labels"]
    assert load_agent(third / "checkpoints" / "best.ckpt")[0].saw_labels


def test_a_child_does_not_replay_its_parent_s_problems(tmp_path):
    assert build_learning(with_parent(child(tmp_path, MEMORY)))[1].seed != load_agent(MEMORY)[1]["seed"] == 0


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("model=slotRL", "holds impRL"),
        ("model=baseRL", "holds impRL"),
        ("model.network.width=7", "does not fit"),
    ],
)
def test_another_network_is_refused(override, message, tmp_path):
    with pytest.raises(QraqError, match=f"init_from: .*{message}"):
        train(child(tmp_path / "run", MEMORY, override))
    assert not list(tmp_path.iterdir())
