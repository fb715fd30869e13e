import torch

from qraq.networks.bags import look_up, row_lookup
from qraq.networks.names import CanonicalNames
from qraq.simulator.spec import load_spec
from qraq.story.vocabulary import CLASS_MASK, IDS, SPELLING
from tests.helpers import simulated


def test_names_are_numbered_as_they_appear_in_the_story_as_it_now_reads():
    vocabulary = load_spec("mixed").vocabulary
    seen = simulated("mixed", 50).observe(torch.arange(50), torch.randint(64, (50,), dtype=torch.int32))
    rows = row_lookup(vocabulary.words)
    renamed = CanonicalNames(vocabulary)(look_up(rows, seen.words), look_up(rows, seen.rooms))
    for words, rooms, *found in zip(
        seen.words.flatten(1).tolist(), seen.rooms.tolist(), *renamed, strict=True
    ):
        free = {kind: iter(vocabulary.of_class(kind)) for kind in range(1, 5)}
        new = {
            word: IDS[next(free[word & CLASS_MASK]) if word & CLASS_MASK else SPELLING[word]]
            for word in dict.fromkeys([0, *words])
        }
        assert [part.flatten().tolist() for part in found] == [
            [rows[new[word]] for word in part] for part in (words, rooms)
        ]
