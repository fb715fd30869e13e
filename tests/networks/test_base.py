"""What every network promises."""

from dataclasses import replace
from functools import partial

import pytest
import torch

from qraq.networks.base import prices
from qraq.networks.memory import MemoryNetwork
from qraq.networks.slot import SlotNetwork
from qraq.networks.transformer import Transformer
from qraq.simulator.spec import load_spec
from qraq.story.vocabulary import CANNOT_TELL, CANNOT_TELL_ID, IDS, WordClass
from tests.helpers import COIN_FLIP, LAMP, batch_of, opening, simulated

MIXED = load_spec("mixed").vocabulary
VOCABULARY = replace(MIXED, rooms=[*MIXED.rooms, CANNOT_TELL])
NETWORKS = {
    "memory": partial(MemoryNetwork, VOCABULARY, canonical_names=True, costs=True),
    "slot": partial(SlotNetwork, VOCABULARY, tags=3, costs=True),
    "transformer": partial(Transformer, VOCABULARY),
}
LAMP = LAMP.replace("cellar", "patio").partition("GT")[0] + "GT. $p = Ada; $q = Ben; $r = Cleo"


@pytest.fixture(params=NETWORKS)
def network(request):
    torch.manual_seed(0)
    return NETWORKS[request.param]()


def test_renaming_changes_no_score(network):
    seen = simulated("mixed", 100).observe(torch.arange(100), torch.randint(64, (100,), dtype=torch.int32))
    new_id = torch.arange(CANNOT_TELL_ID + 1, dtype=torch.int32)
    for kind in list(WordClass)[1:]:
        ids = torch.tensor([IDS[word] for word in MIXED.of_class(kind)], dtype=torch.int32)
        new_id[ids] = ids[torch.randperm(len(ids))]
    other = seen._replace(**{name: new_id[getattr(seen, name)] for name in ("words", "variables", "rooms")})
    assert not torch.equal(other.words, seen.words)
    torch.testing.assert_close(network(other), network(seen))


def test_a_story_scores_the_same_in_any_batch(network):
    alone, together = (
        network(opening(batch_of(*stories, known=VOCABULARY))) for stories in ([COIN_FLIP], [LAMP, COIN_FLIP])
    )
    torch.testing.assert_close(together.query[1, :1], alone.query[0])
    torch.testing.assert_close(together.answer[1, :2], alone.answer[0])
    torch.testing.assert_close(together.stop[1], alone.stop[0])


@pytest.mark.parametrize("cost", ["5", "closed"])
def test_the_price_of_one_variable_moves_the_score_of_another(network, cost):
    plain, priced = (
        network(opening(batch_of(story, known=VOCABULARY))) for story in (LAMP, f"{LAMP}\nCOSTS. $p = {cost}")
    )
    assert network.sees_costs
    assert plain.query[0, 1] != priced.query[0, 1]


def test_cannot_tell_can_be_learned(network):
    seen = opening(batch_of(f"{COIN_FLIP}\nCOSTS. $v = closed", known=VOCABULARY))
    assert seen.rooms[0, 2] == CANNOT_TELL_ID
    optimizer = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(10):
        (-network(seen).answer.log_softmax(1)[0, 2]).backward()
        optimizer.step()
    assert network(seen).answer.softmax(1)[0, 2] > 0.9


def test_prices_are_zero_where_no_cost_is_stated_and_bounded_elsewhere():
    plain, priced = prices(opening(batch_of(LAMP, f"{LAMP}\nCOSTS. $p = 1000; $r = closed")))
    assert not plain.any()
    torch.testing.assert_close(priced, torch.tensor([[2.1, 2.1, 0], [0, -2.1, 0], [0, 0, 1]]))
