"""How an agent is to be trained: its optimiser, and the learning rate at each step."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from qraq.agents.muon import Muon
from qraq.errors import require

_FINAL_RATE = 0.01


@dataclass(frozen=True)
class Plan:
    optimizer: Callable[..., torch.optim.Optimizer] = Muon
    config: dict[str, Any] | None = None  # the run's, for its checkpoints; a script's are self-described
    lr_warm_up: float = 0.02
    lr_decay: float = 0.6
    pretrain: bool = False  # whether the network first learns from unlabelled sentences
    fixed_shapes: bool = False
    compile: bool = False
    steps: int = 1  # the DataModule decides

    def __post_init__(self) -> None:
        for name in ("lr_warm_up", "lr_decay"):
            require(0 <= getattr(self, name) <= 1, name, "must be from 0 to 1.")

    def rate(self, step: int) -> float:
        """A short rise, a plateau, then a fall to near zero. With no ``lr_decay``, a constant."""
        if not self.lr_decay:
            return 1.0
        rise = (step + 1) / (self.lr_warm_up * self.steps or 1)
        return min(rise, max((1 - step / self.steps) / self.lr_decay, _FINAL_RATE), 1.0)
