"""Agents under a plain Trainer."""

import re

import pytest
import pytorch_lightning as pl
import torch

from qraq.agents.base import Agent
from qraq.agents.muon import Muon
from qraq.agents.plan import Plan
from qraq.agents.policy_gradient import PolicyGradient
from qraq.agents.supervised import Supervised
from qraq.networks.memory import MemoryNetwork
from qraq.simulator.spec import load_spec
from qraq.training.checkpoint import load_agent
from qraq.training.data import QraqData
from tests.helpers import ROOT, same_weights, weights_in

pytestmark = pytest.mark.filterwarnings("ignore")
QUIET = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}


def tiny(episodes):
    return QraqData(load_spec("loc_tiny", validation_size=20, test_size=20), episodes, batch_size=8)


def test_the_documented_script_trains_tests_and_loads(tmp_path, monkeypatch):
    script = (ROOT / "examples" / "plain_script.py").read_text()
    assert script in (ROOT / "docs" / "extending.md").read_text()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "qraq.training.data.load_spec", lambda n: load_spec(n, validation_size=50, test_size=200)
    )
    exec(re.sub(r"episodes=\w+", "episodes=2560", script), names := {})
    assert (names["agent"].step, names["agent"].row["episodes"]) == (40, 2560)
    assert names["scores"][0]["test/trajectory_completeness"] > 0.6
    assert same_weights(names["agent"].state_dict(), names["loaded"].state_dict())
    agent, config = load_agent(names["path"])
    assert (agent.saw_labels, config["data"]["name"]) == (True, "loc_tiny")


def test_lightning_loads_a_checkpoint_of_format_1():
    folder = ROOT / "tests" / "stored" / "0.2.0" / "finished_memory"
    for kind in (Agent, PolicyGradient):
        agent = kind.load_from_checkpoint(str(folder / "checkpoints" / "best.ckpt"), weights_only=True)
        assert type(agent) is PolicyGradient
        assert same_weights(agent.state_dict(), weights_in(folder, "best"))


def test_a_short_last_batch_is_not_compiled_for(monkeypatch):
    sizes, data = [], tiny(30)
    monkeypatch.setattr(torch, "compile", lambda loss, **_: lambda b: sizes.append(len(b.depth)) or loss(b))
    agent = Supervised(MemoryNetwork(data.vocabulary))
    agent.plan = Plan(compile=True)
    pl.Trainer(**QUIET).fit(agent, data)
    assert (sizes, agent.row["episodes"]) == ([8, 8, 8], 30)


def test_a_new_trainer_trains_an_agent_again_and_a_finished_checkpoint_stays_finished(tmp_path):
    data = tiny(16)
    agent = Supervised(MemoryNetwork(data.vocabulary))
    for _ in range(2):
        (trainer := pl.Trainer(**QUIET, max_epochs=-1)).fit(agent, data)
        assert (trainer.global_step, agent.row["episodes"]) == (2, 16)
    trainer.save_checkpoint(tmp_path / "x.ckpt")
    (trainer := pl.Trainer(**QUIET, max_epochs=-1)).fit(agent, data, ckpt_path=tmp_path / "x.ckpt")
    assert trainer.global_step == 2


def test_validation_return_weighs_each_query_by_its_cost():
    data = tiny(8)
    data.validation.costs[:] *= 3
    agent = PolicyGradient(MemoryNetwork(data.vocabulary))
    (row,) = pl.Trainer(**QUIET).validate(agent, data, verbose=False)
    assert row["val/mean_queries"] > 0
    assert row["val/return"] == pytest.approx(
        -5 + 6 * row["val/answer_accuracy"] - 0.15 * row["val/mean_queries"]
    )


def test_muon_skips_the_step_that_a_scaler_skips():
    weights, scaler = torch.nn.Parameter(torch.ones(10, 10)), torch.amp.GradScaler("cpu")
    optimizer = Muon([weights, torch.nn.Parameter(torch.ones(3))])
    scaler.scale(weights.sum() * torch.inf).backward()
    scaler.step(optimizer)
    assert weights.eq(1).all()
