"""Looking words up and summing their vectors."""

from collections.abc import Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag, pad

from qraq.compiled import standalone_kernel
from qraq.networks.base import on_plain_cpu
from qraq.story.vocabulary import ID_BITS, IDS

PLACES = 12  # in a sentence; later words share the last


def row_lookup(words: Sequence[str], first_row: int = 1) -> Tensor:
    """From word id to the row of a table that lists ``words``. Padding and other words get row 0.

    Weights are thus tied to spellings, and a checkpoint outlives any change of ids.
    """
    rows = torch.zeros(1 << ID_BITS, dtype=torch.int32)
    rows[[IDS[word] for word in words]] = torch.arange(len(words), dtype=torch.int32) + first_row
    return rows


def look_up(table: Tensor, index: Tensor) -> Tensor:
    return table.index_select(0, index.flatten()).view(*index.shape, *table.shape[1:])


@standalone_kernel
def _add_to_rows(rows: NDArray, of_sums: NDArray, of_table: NDArray) -> None:
    for bag in range(len(rows)):
        for row in rows[bag]:
            if row >= PLACES:
                for at in range(of_sums.shape[1]):
                    of_table[row, at] += of_sums[bag, at]


class _SumRows(torch.autograd.Function):
    """``embedding_bag``, whose own backward pass is many times slower on the CPU."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, table: Tensor) -> Tensor:
        ctx.rows, ctx.shape = rows.contiguous().numpy(), table.shape
        return embedding_bag(rows, table.detach(), mode="sum")

    @staticmethod
    def backward(ctx: Any, of_sums: Tensor) -> tuple[None, Tensor]:
        of_table = of_sums.new_zeros(ctx.shape)
        _add_to_rows(ctx.rows, of_sums.contiguous().numpy(), of_table.numpy())
        return None, of_table


def placed_table(vectors: Tensor) -> Tensor:
    """From ``[words, PLACES, width]``, whose first word is row 1."""
    return pad(vectors.flatten(0, 1), (0, 0, PLACES, 0))


def sum_placed_words(rows: Tensor, table: Tensor) -> Tensor:
    """Sum a vector for each word in its place, from a ``placed_table``."""
    places = torch.arange(rows.shape[1], device=rows.device, dtype=rows.dtype).clamp_(max=PLACES - 1)
    rows = rows * PLACES + places
    return _SumRows.apply(rows, table) if on_plain_cpu(rows) else embedding_bag(rows, table, mode="sum")
