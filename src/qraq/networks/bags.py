"""Looking words up and summing their vectors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, pad

from qraq.networks.base import on_plain_cpu
from qraq.story.vocabulary import ID_BITS, IDS

PLACES = 12  # in a sentence; later words share the last
_RADIX_SIZE = 1 << 15


def row_lookup(words: Sequence[str], first_row: int = 1) -> Tensor:
    """From word id to the row of a table that lists ``words``. Padding and other words get row 0.

    Weights are thus tied to spellings, and a checkpoint outlives any change of ids.
    """
    rows = torch.zeros(1 << ID_BITS, dtype=torch.int32)
    rows[[IDS[word] for word in words]] = torch.arange(len(words), dtype=torch.int32) + first_row
    return rows


def look_up(table: Tensor, index: Tensor) -> Tensor:
    return table.index_select(0, index.flatten()).view(*index.shape, *table.shape[1:])


def _sorted(rows: Tensor, table_size: int) -> tuple[Tensor, Tensor]:
    """A stable sort. It is far quicker to fill the input up to the size that gets a radix sort."""
    keys = rows.to(torch.uint8 if table_size <= 256 else torch.int16)
    if _RADIX_SIZE // 8 < len(keys) < _RADIX_SIZE:
        keys = pad(keys, (0, _RADIX_SIZE - len(keys)), value=table_size - 1)
    ordered, order = keys.sort(stable=True)
    return ordered[: len(rows)], order[: len(rows)]


def _bags(rows: Tensor, table: Tensor, weights: Tensor | None, weighted: Tensor | None) -> Tensor:
    total = embedding_bag(rows, table, mode="sum")
    if weighted is None:
        return total
    return total + embedding_bag(rows, weighted, mode="sum", per_sample_weights=weights)


class _SumRows(torch.autograd.Function):
    """``embedding_bag``, whose backward pass is a bag too: each row sums the gradients of its users.

    That is six times faster on CPU than torch's own. A GPU would give each of these huge bags one thread.
    """

    @staticmethod
    def forward(
        ctx: Any, rows: Tensor, table: Tensor, weights: Tensor | None, weighted: Tensor | None
    ) -> Tensor:
        ctx.save_for_backward(rows, weights)
        ctx.table_size = len(table)
        return _bags(rows, table.detach(), weights, None if weighted is None else weighted.detach())

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, None, Tensor | None]:
        rows, weights = ctx.saved_tensors
        bags = torch.arange(len(rows), device=rows.device)[:, None].expand(rows.shape).flatten()
        ordered, order = _sorted(rows.flatten(), ctx.table_size)
        starts = torch.searchsorted(
            ordered, torch.arange(ctx.table_size, device=rows.device, dtype=ordered.dtype)
        )
        users, gradient = bags.index_select(0, order), gradient.contiguous()
        of_table = embedding_bag(users, gradient, starts, mode="sum")
        if weights is None:
            return None, of_table, None, None
        weights = weights.flatten().index_select(0, order)
        return (
            None,
            of_table,
            None,
            embedding_bag(users, gradient, starts, mode="sum", per_sample_weights=weights),
        )


def sum_rows(
    rows: Tensor, table: Tensor, weights: Tensor | None = None, weighted: Tensor | None = None
) -> Tensor:
    """``sum_j table[rows_j] + weights_j * weighted[rows_j]``. Shapes: ``[N, L]`` to ``[N, width]``."""
    total: Tensor = (_SumRows.apply if on_plain_cpu(rows) else _bags)(rows, table, weights, weighted)
    return total


def placed_table(vectors: Tensor) -> Tensor:
    """From ``[words, PLACES, width]``, whose first word is row 1."""
    return pad(vectors.flatten(0, 1), (0, 0, PLACES, 0))


def sum_placed_words(rows: Tensor, table: Tensor) -> Tensor:
    """Sum a vector for each word in its place, from a ``placed_table``."""
    places = torch.arange(rows.shape[1], device=rows.device, dtype=rows.dtype).clamp_(max=PLACES - 1)
    return sum_rows(rows * PLACES + places, table)
