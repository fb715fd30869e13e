import numpy as np
import pytest

from qraq.networks.lanes import add_product


@pytest.mark.parametrize("rows", [0, 1, 4, 7])
def test_a_product_is_numpy_s_and_the_same_in_every_row(rows):
    chance = np.random.default_rng(0)
    out, left, right = (chance.random(shape, np.float32) for shape in ((1, 128), (1, 5), (5, 128)))
    expected = out + left @ right
    out = out.repeat(rows, 0)
    add_product(out, left.repeat(rows, 0), right)
    np.testing.assert_allclose(out, expected.repeat(rows, 0), rtol=1e-5)
    assert (out == out[:1]).all()
