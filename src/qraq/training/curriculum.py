"""The paper's curriculum: pay for queries until validation return stops rising, then charge for them."""

import math
from typing import Any

import pytorch_lightning as pl

from qraq.errors import require
from qraq.training.callback import Remembering

WARM, TRUE = "warm", "true"


class Curriculum(Remembering):
    """The warm phase ends after ``patience`` validations without ``min_gain``, or at ``max_share``."""

    remembered = ("phase", "switched_at", "best_return", "stale")

    def __init__(
        self, query: float = 0.05, patience: int = 5, min_gain: float = 0.01, max_share: float = 0.0
    ) -> None:
        require(0 <= max_share <= 1, "reward.curriculum.max_share", "must be from 0 to 1.")
        require(patience >= 1, "reward.curriculum.patience", "must be at least 1.")
        self.query, self.patience, self.min_gain, self.max_share = query, patience, min_gain, max_share
        self.phase = WARM if max_share else TRUE
        self.switched_at: int | None = None  # a step
        self.best_return, self.stale = -math.inf, 0

    def on_train_start(self, trainer: pl.Trainer, agent: Any) -> None:
        agent.query_reward.fill_(self.query if self.phase == WARM else agent.rewards.query)

    def on_train_batch_start(self, trainer: pl.Trainer, agent: Any, *_: Any) -> None:
        if self.phase == WARM and (
            self.stale >= self.patience or agent.step >= self.max_share * agent.plan.steps
        ):
            self.phase, self.switched_at = TRUE, agent.step
            agent.query_reward.fill_(agent.rewards.query)

    def on_validation_end(self, trainer: pl.Trainer, agent: Any) -> None:
        if agent.validation["return"] > self.best_return + self.min_gain:
            self.best_return, self.stale = agent.validation["return"], 0
        else:
            self.stale += 1
