import pytest
import torch

from qraq import QraqError
from qraq.networks.hops import plain_reading, sentence_vectors
from qraq.networks.memory import MemoryNetwork
from qraq.simulator.spec import load_spec
from qraq.story.vocabulary import IDS, SPELLING
from tests.helpers import batch_of, opening, simulated

VOCABULARY = load_spec("mixed").vocabulary
STORY = (
    "$u is in the hall. Ben is in the hall. $u goes from the hall to the attic. $v goes to the garden. "
    "Where is Ada? GT. $u = Ada; $v = Ben"
)


def by_the_equations(network, reader, sentences, ages):
    """The final state and the memories, a word and a dimension at a time."""
    table, times, width = reader.encoder.words, reader.encoder.times, reader.encoder.words.shape[1]
    vectors = []
    for words, age in zip(sentences, ages, strict=True):
        vector = times[age - 1].clone() if age else torch.zeros(width)
        for j, word in enumerate(words, 1):
            for k in range(1, width + 1):
                position = (1 - j / len(words)) - (k / width) * (1 - 2 * j / len(words))
                vector[k - 1] += position * table[VOCABULARY.words.index(word), k - 1]
        vectors.append(vector)
    question, memory = vectors[0], torch.stack(vectors[1:])
    states = [question]
    for _ in range(network.hops):
        attention = (memory @ states[-1]).softmax(0)
        states.append(torch.tanh(reader.hop.weight @ (attention @ memory + states[-1])))
    hops = torch.stack(states[1:])
    return (hops @ question).softmax(0) @ hops if network.attend_over_hops else states[-1], memory


@pytest.mark.parametrize("attend_over_hops", [False, True])
@torch.no_grad()
def test_scores_follow_the_papers_equations(attend_over_hops):
    network = MemoryNetwork(VOCABULARY, attend_over_hops, width=6, hops=3, spread=1.0)
    seen = opening(batch_of(STORY, known=VOCABULARY))
    sentences = [[SPELLING[word] for word in row if word] for row in seen.words[0].tolist()]
    (asking, memory), (answering, _) = (
        by_the_equations(network, r, sentences, [0, 0, 0, 2, 1]) for r in network.readers
    )
    scores, matches = network(seen), memory @ asking
    torch.testing.assert_close(scores.query[0], torch.stack([matches[[0, 2]].logsumexp(0), matches[3]]))
    torch.testing.assert_close(scores.stop, network.stop(asking))
    rooms = [VOCABULARY.rooms.index(room) for room in ("hall", "attic", "garden")]
    torch.testing.assert_close(scores.answer[0], network.answer(answering)[rooms])


@torch.no_grad()
def test_an_unknown_word_adds_nothing_but_keeps_its_place():
    network = MemoryNetwork(load_spec("loc").vocabulary, width=6, shared=True)
    seen, (plain, by_place) = opening(simulated("loc", 1)), network.readers[0].encoder.tables()
    unknown = next(IDS[word] for word in VOCABULARY.other if word not in network.vocabulary.other)
    holed = seen.words.clone()
    holed[0, 1:, 1] = unknown
    stories, _ = network._see(seen._replace(words=holed))
    known = [(place, row - 1) for place, row in enumerate(stories.words[0, 1].tolist(), 1) if row]
    vector = sum(plain[row] + place / len(known) * by_place[row] for place, row in known)
    torch.testing.assert_close(sentence_vectors(stories.words[0], plain, by_place)[1], vector)
    state = plain_reading(stories, network.readers[0].weights(), 4, True)[0].state
    torch.testing.assert_close(network(seen._replace(words=holed)).stop, network.stop(state)[:, 0])


def test_pretraining_moves_the_word_vectors_alone():
    network = MemoryNetwork(VOCABULARY, shared=True)
    before = {name: weights.clone() for name, weights in network.named_parameters()}
    words = simulated("mixed", 50).words.flatten(0, 1)
    network.pretrain(words[words[:, 0] > 0])
    assert [
        name for name, weights in network.named_parameters() if not torch.equal(weights, before[name])
    ] == ["readers.0.encoder.words"]
    assert all(weights.grad is None for weights in network.parameters())


def test_an_unknown_way_of_naming_is_refused():
    with pytest.raises(QraqError, match="canonical_names: must be true, false or from_subject"):
        MemoryNetwork(VOCABULARY, canonical_names="subject")


@pytest.mark.parametrize(("names", "numbers"), [(True, [0, 1, 2]), ("from_subject", [2, 1, 0])])
def test_rooms_are_numbered_from_the_story_s_start_or_the_subject_s_last(names, numbers):
    story = "Ben is in the hall. Ada is in the attic. Ada goes from the attic to the garden. Where is Ada?"
    network = MemoryNetwork(VOCABULARY, canonical_names=names)
    _, rooms = network._see(opening(batch_of(story, known=VOCABULARY)))
    assert (rooms[0] - network.first_room).tolist() == numbers
