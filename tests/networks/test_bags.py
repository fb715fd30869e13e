import pytest
import torch

from qraq.networks.bags import PLACES, placed_table, sum_placed_words


@pytest.mark.parametrize("length", [1, 5, PLACES + 3])
def test_placed_words_sum_and_learn_as_plain_indexing_does(length):
    rows, vectors = torch.randint(8, (200, length)), torch.randn(7, PLACES, 3, requires_grad=True)
    places = torch.arange(length).clamp(max=PLACES - 1)
    indexed = (vectors[rows - 1, places] * (rows > 0)[..., None]).sum(1)
    ours, theirs = (
        (sums, *torch.autograd.grad(sums.sin().sum(), vectors))
        for sums in (sum_placed_words(rows, placed_table(vectors)), indexed)
    )
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)
