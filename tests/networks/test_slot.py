import pytest
import torch

from qraq.networks.mentions import find_mentions
from qraq.networks.slot import SlotNetwork
from qraq.networks.sweep import Sweep
from qraq.simulator.spec import load_spec
from qraq.story.vocabulary import CLASS_BITS, CLASS_MASK
from tests.helpers import COIN_FLIP, LAMP, agent_for, batch_of, opening, simulated


def test_renaming_changes_no_score():
    agent, batch = agent_for("model=slotRL", "data=mixed"), simulated("mixed", 200)
    seen = batch.observe(torch.arange(200), torch.randint(64, (200,), dtype=torch.int32))
    new_index = torch.randperm(3000, dtype=torch.int32)

    def renamed(words):
        return torch.where(
            words & CLASS_MASK > 0, new_index[words >> CLASS_BITS] << CLASS_BITS | words & CLASS_MASK, words
        )

    other = seen._replace(
        words=renamed(seen.words), variables=renamed(seen.variables), rooms=renamed(seen.rooms)
    )
    assert not torch.equal(other.words, seen.words)
    torch.testing.assert_close(agent(other), agent(seen))


@pytest.mark.parametrize("model", ["slotSL", "impSL"])
def test_a_story_scores_the_same_in_any_batch(model):
    agent = agent_for(f"model={model}", "data=mixed")
    alone, together = (
        agent(opening(batch_of(*s, known=agent.known_words)))
        for s in ([COIN_FLIP], [LAMP.replace("cellar", "patio"), COIN_FLIP])
    )
    torch.testing.assert_close(together.query[1, :1], alone.query[0])
    torch.testing.assert_close(together.answer[1, :2], alone.answer[0])
    torch.testing.assert_close(together.stop[1], alone.stop[0])


@pytest.mark.parametrize("backwards", [False, True])
def test_the_sweeps_backward_pass_is_the_gradient(backwards):
    mentions = find_mentions(batch_of(LAMP, COIN_FLIP).words)
    sweep = Sweep(width=2, hidden=3, backwards=backwards).double()
    names, weights = zip(*sweep.named_parameters(), strict=True)
    sentences = torch.randn(len(mentions.words), 3, dtype=torch.double, requires_grad=True)
    slots = torch.randn(len(mentions.keys), 2, dtype=torch.double, requires_grad=True)

    def swept(sentences, slots, *weights):
        return torch.func.functional_call(
            sweep, dict(zip(names, weights, strict=True)), (sentences, slots, mentions)
        )

    assert torch.autograd.gradcheck(swept, (sentences, slots, *weights), fast_mode=True)


def test_a_later_event_reaches_an_earlier_variable():
    network = SlotNetwork(load_spec("mixed").vocabulary)
    first, second = (
        network(opening(batch_of(COIN_FLIP.replace("Where", f"{who} goes to the hall. Where"))))
        for who in ("Ada", "Ben")
    )
    assert not torch.allclose(first.query, second.query)


def test_the_order_of_sentences_that_share_no_word_is_seen():
    network = SlotNetwork(load_spec("mixed").vocabulary)
    pick_up, move = "E1. $p picks up the lamp.\n", "E2. $q goes from the hall to the study.\n"
    swapped = LAMP.replace(pick_up + move, move + pick_up).partition("GT")[0] + "GT. $p = Ada; $q = Ben"
    first, second = (network(opening(batch_of(story))) for story in (LAMP, swapped))
    assert not torch.allclose(first.answer, second.answer, atol=1e-5)
