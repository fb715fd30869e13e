"""The Muon optimiser (Jordan and others, 2024) for matrices, with AdamW for everything else.

``torch.optim.Muon`` takes matrices only, one at a time and in bfloat16. Ours are many and tiny, so here those
of one shape go through as a batch.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

from qraq.errors import require

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 5
_MOMENTUM = 0.95
_THINNEST = 9  # a thinner matrix, such as a scoring head, is left to AdamW


def orthogonalise(matrices: Tensor) -> Tensor:
    """Bring each singular value of ``[N, rows, columns]`` near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT).mT
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(_ITERATIONS):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(
            gram.baddbmm(gram, gram, beta=cubic, alpha=quintic), matrices, beta=linear
        )
    return matrices


class Muon(torch.optim.AdamW):
    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float = 0.005,
        matrix_lr: float = 0.02,
        weight_decay: float = 0.02,
    ) -> None:
        require(matrix_lr >= 0, "optimizer.matrix_lr", "must be at least 0.")
        others: list[Tensor] = []
        by_shape: dict[torch.Size, list[Tensor]] = {}
        for weights in parameters:
            is_matrix = weights.ndim == 2 and min(weights.shape) >= _THINNEST
            (by_shape.setdefault(weights.shape, []) if is_matrix else others).append(weights)
        groups: list[dict[str, Any]] = [{"params": alike, "lr": matrix_lr} for alike in by_shape.values()]
        super().__init__(
            [{"params": others}, *groups], lr, (0.9, 0.99), weight_decay=weight_decay, fused=True
        )
        # Fused AdamW tells a GradScaler that it unscales, and skips bad steps, itself. The matrices do not.
        self._step_supports_amp_scaling = False

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        for group in self.param_groups[1:]:
            self._update_matrices(group)
        super().step()
        return loss

    @torch.no_grad()
    def _update_matrices(self, group: dict[str, Any]) -> None:
        matrices = group["params"]
        gradients = torch.stack(
            [torch.zeros_like(each) if each.grad is None else each.grad for each in matrices]
        )
        # AdamW expects a step count in every state that it loads.
        state = self.state[matrices[0]] = self.state[matrices[0]] or {
            "step": torch.zeros(()),
            "momentum": 0 * gradients,
        }
        updates = orthogonalise(gradients.lerp_(state["momentum"].lerp_(gradients, 1 - _MOMENTUM), _MOMENTUM))
        size = group["lr"] * max(1, updates.shape[1] / updates.shape[2]) ** 0.5
        for weights, update in zip(matrices, updates, strict=True):
            weights.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=size)
            weights.grad = None  # so that AdamW passes it by
