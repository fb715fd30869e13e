"""The paper's curriculum: pay for queries until validation return stops rising, then charge for them."""

import math
from typing import Any

import pytorch_lightning as pl

from qraq.errors import require


class Curriculum(pl.Callback):
    """The warm phase ends after ``patience`` validations without ``min_gain``, or at ``max_share``."""

    def __init__(
        self, query: float = 0.05, patience: int = 5, min_gain: float = 0.01, max_share: float = 0.5
    ) -> None:
        require(0 <= max_share <= 1, "reward.curriculum.max_share", "must be from 0 to 1.")
        require(patience >= 1, "reward.curriculum.patience", "must be at least 1.")
        self.query, self.patience, self.min_gain, self.max_share = query, patience, min_gain, max_share
        self.switched_at: int | None = None  # a step
        self.best_return, self.stale = -math.inf, 0

    def on_train_start(self, trainer: pl.Trainer, agent: Any) -> None:
        agent.warm = self.max_share > 0 and self.switched_at is None
        agent.query_reward.fill_(self.query if agent.warm else agent.rewards.query)

    def on_train_batch_start(self, trainer: pl.Trainer, agent: Any, *_: Any) -> None:
        if agent.warm and (self.stale >= self.patience or agent.step >= self.max_share * agent.plan.steps):
            self.switched_at = agent.step
            self.on_train_start(trainer, agent)

    def on_validation_end(self, trainer: pl.Trainer, agent: Any) -> None:
        if agent.step >= agent.data.schedule.round_length:
            gained = agent.row["val/return"] > self.best_return + self.min_gain
            self.stale = 0 if gained else self.stale + 1
            self.best_return = agent.row["val/return"] if gained else self.best_return

    def state_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("switched_at", "best_return", "stale")}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        vars(self).update(state_dict)
