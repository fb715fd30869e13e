import pytest

from qraq import QraqError
from qraq.reports.figures import attention_figure
from tests.helpers import COIN_FLIP
from tests.reports.fixtures import STORED

MEMORY, SLOT = (
    STORED / "0.2.0" / f"finished_{kind}" / "checkpoints" / "best.ckpt" for kind in ("memory", "slot")
)


def test_each_hop_shares_its_attention_among_the_sentences():
    attention = attention_figure(MEMORY, COIN_FLIP).axes[0].images[0].get_array()
    assert attention.shape == (3, 4)
    assert attention.sum(0).tolist() == pytest.approx([1] * 4)
    with pytest.raises(QraqError, match="only a memory network"):
        attention_figure(SLOT, COIN_FLIP)
