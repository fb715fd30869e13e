import pytest
import torch

from qraq.networks.mentions import STORY, find_mentions
from qraq.networks.slot import SlotNetwork
from qraq.networks.sweep import Sweep, _walks, compiled_sweeps, joined, plain_sweeps
from qraq.simulator.spec import load_spec
from qraq.story.vocabulary import CLASS_MASK, WordClass
from tests.helpers import COIN_FLIP, LAMP, batch_of, opening, simulated

GIFT = (
    "Ada is in the hall. Ben is in the hall. The key is in the hall. Ada picks up the key. "
    "Ada gives the key to Ben. $v goes from the hall to the attic. Where is the key? GT. $v = Ben"
)


def mentions_of(stories):
    return find_mentions(stories, torch.zeros(len(stories), 1))


@pytest.mark.parametrize(("width", "hidden", "sweeps", "threads"), [(16, 64, 3, 3), (32, 128, 2, 1)])
def test_the_compiled_sweeps_have_the_plain_ones_values_and_gradients(
    width, hidden, sweeps, threads, monkeypatch
):
    torch.manual_seed(0)
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    mentions = mentions_of(simulated("mixed", 39 * threads + 2).words)
    layers = [Sweep(width, hidden, inertia=0.0) for _ in range(sweeps)]
    weights = [weights for layer in layers for weights in layer.parameters()]
    for layer in layers:
        for each in (layer.norm.weight, layer.norm.bias, layer.write.bias):
            each.data += 2 * torch.randn_like(each)  # enough for states to be clipped
    starts = [torch.randn(len(mentions.slots), hidden), torch.randn(len(mentions.classes), width)]
    directions = [torch.randn_like(start.requires_grad_()) for start in starts]
    results = []
    for run in (plain_sweeps, compiled_sweeps):
        ends = run(*starts, mentions, joined(layers))
        results.append([*ends, *torch.autograd.grad(ends, starts + weights, directions)])
    for plain, compiled in zip(*results, strict=True):
        assert (plain - compiled).norm() < 0.002 * plain.norm()  # rounding may put a unit across its kink
    with torch.no_grad():
        torch.testing.assert_close(compiled_sweeps(*starts, mentions, joined(layers)), ends, rtol=0, atol=0)
    torch.testing.assert_close(ends, tuple(results[0][:2]), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(("stories", "threads", "busy"), [(1, 4, 1), (70, 8, 2), (131, 4, 4)])
def test_threads_share_out_every_sentence_and_no_slot(stories, threads, busy, monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    mentions = mentions_of(simulated("mixed", stories).words)
    shares = [[row for _, *span in walk for row in range(*span)] for walk in _walks(mentions, sweeps=1)]
    assert len(shares) == busy
    assert sorted(row for rows in shares for row in rows) == list(range(len(mentions.slots)))
    assert sum(len(mentions.slots[rows].unique()) for rows in shares) == len(mentions.classes)


def test_mentions_share_a_slot_when_they_are_one_word_of_one_story():
    stories = batch_of(GIFT, LAMP, GIFT).words
    mentions, words_of = mentions_of(stories), {}
    for place, slots in zip(mentions.places.tolist(), mentions.slots.tolist(), strict=True):
        story, words = place // stories.shape[1], stories.flatten(0, 1)[place].tolist()
        names = sorted((word for word in words if word & CLASS_MASK), key=lambda word: word & CLASS_MASK)
        assert len(set(slots)) == 4 and slots[3] == story
        for name, slot in zip(names, slots[:3], strict=False):
            assert words_of.setdefault(slot, (story, name)) == (story, name)
    assert len(set(words_of.values())) == len(words_of) == (mentions.classes % STORY > 0).sum()


def test_who_gives_and_who_takes_is_seen():
    network, seen = SlotNetwork(load_spec("mixed").vocabulary), opening(batch_of(GIFT))
    reversed_roles = seen.words.clone()
    reversed_roles[0, -2, [0, 4]] = seen.words[0, -2, [4, 0]]
    assert reversed_roles[0, -2, 0] & CLASS_MASK == WordClass.PERSON
    assert not torch.allclose(network(seen).answer, network(seen._replace(words=reversed_roles)).answer)


def test_weights_worked_out_once_give_the_same_scores_and_do_not_outlast_a_step():
    network, seen = SlotNetwork(load_spec("mixed").vocabulary), opening(batch_of(LAMP))
    with network.same_weights():
        before = network(seen)
    torch.testing.assert_close(network(seen), before)
    network.sweeps[0].gate.bias.data += 1
    assert not torch.allclose(network(seen).answer, before.answer)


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
