import pytest

from qraq import QraqError
from qraq.reports.figures import attention_figure, efficiency_figure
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


def test_efficiency_is_the_mean_over_seeds_where_a_least_cost_has_enough_problems(tmp_path):
    rows = ["default,,0,1,50,0.5", "default,,0,2,19,0.1", "default,,1,1,50,0.75", "paper,,0,1,50,0.0"]
    heading = "model,data,recipe,variant,seed,least_cost,problems,efficiency\n"
    (table := tmp_path / "costs.csv").write_text(heading + "".join(f"impRL,loc,{row}\n" for row in rows))
    assert efficiency_figure(table, ["loc"]).axes[0].lines[0].get_xydata().tolist() == [[1, 62.5]]
    with pytest.raises(QraqError, match="has no least cost for chain"):
        efficiency_figure(table, ["chain"])
