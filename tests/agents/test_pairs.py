"""Every way of learning with every network."""

from functools import partial

import pytest
import pytorch_lightning as pl
import torch

from qraq.agents.policy_gradient import PolicyGradient
from qraq.agents.ppo import PPO
from qraq.agents.supervised import Supervised
from qraq.agents.value import ValueLearner
from qraq.episodes.batch import Batch
from qraq.episodes.rules import Rewards
from qraq.networks.base import Network, Scores
from qraq.simulator.spec import load_spec
from qraq.story.vocabulary import IDS
from qraq.training.assembly import quiet_lightning
from qraq.training.data import QraqData
from tests.helpers import batch_of
from tests.networks.test_base import NETWORKS, VOCABULARY

LEARNERS = [Supervised, PolicyGradient, ValueLearner, PPO]
# Either variable settles it, unless both are closed.
EITHER = (
    "Ada is in the hall. Ben is in the hall. $v goes from the hall to the attic. "
    "$w goes from the hall to the garden. Where is Ada? GT. $v = Ben; $w = Ada\nCOSTS. "
)


class Repeating(QraqData):
    """Trains on one batch of stories, again and again."""

    def __init__(self, batch, steps):
        super().__init__(load_spec("loc_tiny"), steps, batch_size=1, validate_every=steps)
        self.batch, self.steps = batch, steps

    def train_dataloader(self):
        return torch.utils.data.DataLoader([self.batch] * self.steps, None)


def fit(agent, batch, steps):
    quiet = {"logger": False, "enable_progress_bar": False, "enable_model_summary": False}
    with quiet_lightning():
        trainer = pl.Trainer(
            accelerator="cpu", max_epochs=1, limit_val_batches=0, enable_checkpointing=False, **quiet
        )
        trainer.fit(agent, Repeating(batch, steps))


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("network", NETWORKS)
def test_a_pair_trains_on_priced_stories(network, learner):
    torch.manual_seed(0)
    agent = learner(NETWORKS[network]())
    prices = next(weights for name, weights in agent.named_parameters() if name.endswith(".prices"))
    before = prices.clone()
    fit(agent, batch_of(EITHER + "$v = 5", EITHER + "$w = closed", known=VOCABULARY), steps=2)
    assert all(weights.isfinite().all() for weights in agent.parameters())
    assert agent.step == 2
    assert (prices - before).abs().max() > 1e-3


class Table(Network):
    """Free scores for each state of the stories in ``EITHER``."""

    def __init__(self):
        super().__init__(VOCABULARY)
        self.scores = torch.nn.Parameter(torch.zeros(2, 6, 6, 2, 2, 7))

    def forward(self, observation):
        ada_moves = (observation.words[:, 3, 0] == IDS["Ada"]) | (observation.words[:, 4, 0] == IDS["Ben"])
        row = (
            20 * self.scores[(ada_moves.long(), *observation.costs.long().T, *observation.variables.sign().T)]
        )
        return Scores(row[:, :2], row[:, 2], row[:, 3:])


@pytest.mark.parametrize(
    "learner",
    [
        partial(PolicyGradient, exploration=0.2, baseline_rate=0.5),
        ValueLearner,
        partial(PPO, epochs=1, minibatches=1, query_entropy=(1.0, 0.0), answer_entropy=(3.0, 0.0)),
    ],
    ids=["gradient", "value", "ppo"],
)
def test_reward_alone_teaches_the_cheaper_query_and_cannot_tell(learner):
    prices = ["$v = 5", "$w = 5", "$v = closed; $w = closed"]
    stories = [
        story + cost
        for story in (EITHER, EITHER.replace("Ben; $w = Ada", "Ada; $w = Ben"))
        for cost in prices
    ]
    batch = batch_of(*stories, known=VOCABULARY)
    torch.manual_seed(0)
    agent = learner(Table(), Rewards(query=-0.1))
    fit(agent, Batch._make(field.repeat_interleave(50, 0) for field in batch), steps=60)
    played = agent.play(batch)
    assert played.decisions.action[:3].tolist() == [1, 0, 2 + 3]
    assert played.correct.all()
