"""Finding which mentions in a story are the same word, from the words and their classes alone.

Shapes: N sentences of all B stories together, in order of time and then of story, each with four mentions.
A slot is a story, or one of its people, variables, objects or rooms. Story ``b`` itself is slot ``b``.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from qraq.compiled import kernel, standalone_kernel
from qraq.story.vocabulary import CLASS_MASK, WordClass

# Three names at most, as in a move or a gift, and the story itself. Without that, two sentences that share
# no word would have no order, and whether "$v picks up the key" came before "$w goes ..." could not be known.
MENTIONS = 4
STORY = len(WordClass)
LINKS = 2 * MENTIONS**3


class Mentions(NamedTuple):
    step_sizes: list[int]  # how many stories have a first, second, ... sentence
    places: Tensor  # [N] where each sentence is among the B * S
    slots: Tensor  # [N, MENTIONS]
    links: Tensor  # [N, LINKS] which words a sentence shares with each mention's neighbouring sentences
    wanted: Tensor  # [B, X] the slot of each word that was asked for; the story's own for any other
    classes: Tensor  # [slots] 0 for a missing mention's, which serves its sentence as scratch memory
    ranks: Tensor  # [slots] how many of its class came before it in its story
    last: Tensor  # [slots] the last sentence that mentions it


@kernel
def _pick_names(words: NDArray, names: NDArray) -> None:
    """A sentence's mentions, by class and then by place; 0 where there are fewer, or for a repeat."""
    count = 0
    for word_class in range(1, STORY):
        for word in words:
            if word & CLASS_MASK == word_class and count < MENTIONS - 1:
                repeats = (count > 0 and names[0] == word) or (count > 1 and names[1] == word)
                names[count] = 0 if repeats else word
                count += 1
    names[MENTIONS - 1] = STORY


@kernel
def _link(links: NDArray, names: NDArray, sentence: int, mention: int, later: int, neighbour: int) -> None:
    for own in range(MENTIONS):
        for other in range(MENTIONS):
            if names[sentence, own] and names[sentence, own] == names[neighbour, other]:
                links[sentence, own, mention, later, other] = 1


@standalone_kernel
def _find(
    stories: NDArray,
    sentence_at: NDArray,
    wanted: NDArray,
    names: NDArray,
    slots: NDArray,
    links: NDArray,
    about: NDArray,
    slot_of: NDArray,
    counts: NDArray,
) -> int:
    """Fill in the arrays, turn ``wanted`` into slots, and return the number of slots."""
    classes, ranks, last, last_mention = about[0], about[1], about[2], about[3]
    made = len(stories)
    for story in range(len(stories)):
        first_own = made  # ``slot_of`` still holds the slots of earlier stories
        for word_class in range(len(counts)):
            counts[word_class] = 0
        slot_of[STORY], classes[story], last_mention[story] = story, STORY, -1
        for step in range(stories.shape[1]):
            sentence = sentence_at[step, story]
            if sentence < 0:
                continue
            _pick_names(stories[story, step], names[sentence])
            for mention in range(MENTIONS):
                word = names[sentence, mention]
                if word != STORY and (word == 0 or slot_of[word] < first_own):
                    kind = word & CLASS_MASK
                    slot_of[word], classes[made], ranks[made], last_mention[made] = (
                        made,
                        kind,
                        counts[kind],
                        -1,
                    )
                    counts[kind] += word > 0
                    made += 1
                slot = slot_of[word]
                if last_mention[slot] >= 0:
                    _link(links, names, sentence, mention, 0, last[slot])
                    _link(links, names, last[slot], last_mention[slot], 1, sentence)
                slots[sentence, mention], last[slot], last_mention[slot] = slot, sentence, mention
        for at in range(wanted.shape[1]):
            word = wanted[story, at]
            wanted[story, at] = slot_of[word] if word and slot_of[word] >= first_own else story
    return made


def find_mentions(stories: Tensor, wanted: Tensor) -> Mentions:
    """Shapes: ``stories`` is ``[B, S, L]``, and ``wanted`` is ``[B, X]`` words."""
    words, found = stories.cpu().numpy(), wanted.cpu().numpy().astype(np.int64)
    present = words[..., 0].T > 0
    step, story = present.nonzero()
    size = len(step)
    sentence_at = np.full(present.shape, -1)
    sentence_at[step, story] = np.arange(size)
    names, slots = np.zeros((2, size, MENTIONS), np.int64)
    links = np.zeros((size, MENTIONS, MENTIONS, 2, MENTIONS), np.float32)
    about = np.zeros((4, len(words) + size * MENTIONS), np.int64)
    slot_of = np.full(1 + max(int(words.max()), int(found.max()), STORY), -1)
    made = _find(words, sentence_at, found, names, slots, links, about, slot_of, np.zeros(STORY, np.int64))
    arrays = (story * words.shape[1] + step, slots, links.reshape(size, LINKS), found, *about[:3, :made])
    sizes = [count for count in present.sum(1).tolist() if count]
    return Mentions(sizes, *(torch.from_numpy(array).to(stories.device) for array in arrays))
