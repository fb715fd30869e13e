import pytest
import torch

from qraq.networks.bags import look_up, row_lookup
from qraq.networks.names import CanonicalNames
from qraq.simulator.spec import load_spec
from qraq.story.vocabulary import CLASS_MASK, IDS, SPELLING
from tests.helpers import simulated


def reading_order(question, story, from_subject):
    (subject,) = (word for word in question if word & CLASS_MASK)
    backwards = [sentence[::-1] for sentence in story[::-1] if from_subject and subject in sentence]
    return [word for sentence in (question, *backwards, *story) for word in sentence]


@pytest.mark.parametrize("from_subject", [False, True])
def test_names_are_numbered_as_they_appear_in_the_story_as_it_now_reads(from_subject):
    vocabulary = load_spec("mixed").vocabulary
    seen = simulated("mixed", 50).observe(torch.arange(50), torch.randint(64, (50,), dtype=torch.int32))
    rows = row_lookup(vocabulary.words)
    renamed = CanonicalNames(vocabulary, from_subject)(look_up(rows, seen.words), look_up(rows, seen.rooms))
    for sentences, rooms, *found in zip(seen.words.tolist(), seen.rooms.tolist(), *renamed, strict=True):
        words = [word for sentence in sentences for word in sentence]
        free = {kind: iter(vocabulary.of_class(kind)) for kind in range(1, 5)}
        new = {
            word: IDS[next(free[word & CLASS_MASK]) if word & CLASS_MASK else SPELLING[word]]
            for word in dict.fromkeys([0, *reading_order(sentences[0], sentences[1:], from_subject)])
        }
        assert [part.flatten().tolist() for part in found] == [
            [rows[new[word]] for word in part] for part in (words, rooms)
        ]
