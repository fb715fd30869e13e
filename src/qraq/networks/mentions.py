"""Finding which mentions in a story are the same word, from the words and their classes alone.

Shapes: N sentences of all the stories together, in order of time and then of story. Each has four
mentions, M = 4N in all. A slot is a story, or one of its people, variables, objects or rooms.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from qraq.story.vocabulary import CLASS_BITS, CLASS_MASK, WordClass

MENTIONS = 4
# Every sentence mentions the story itself. Without that, two sentences that share no word would have no
# order, and whether "$v picks up the key" came before "$w goes ..." could not be known.
STORY = len(WordClass)
LINKS = 2 * MENTIONS**3
_STORY_SHIFT = 20  # above any word id


class Chain(NamedTuple):
    """Each slot's mentions, linked in one direction of reading."""

    before: Tensor  # [M] the slot's previous mention, or M + slot at its first
    last: Tensor  # [slots] its last mention


class Mentions(NamedTuple):
    words: Tensor  # [N, L]
    step_sizes: list[int]  # how many stories have a first, second, ... sentence
    keys: Tensor  # [slots] sorted: story and word
    forward: Chain
    backward: Chain
    links: Tensor  # [N, LINKS] which words a sentence shares with each mention's neighbouring sentences

    @property
    def classes(self) -> Tensor:
        return self.keys & CLASS_MASK

    def slots_of(self, words: Tensor) -> Tensor:
        """Shapes: ``[B, X]`` words to ``[B, X]`` slots. Padding gets an arbitrary slot."""
        keys = torch.arange(len(words), device=words.device)[:, None] << _STORY_SHIFT | words
        return torch.searchsorted(self.keys, keys).clamp_(max=len(self.keys) - 1)


def _mentioned(words: Tensor) -> Tensor:
    """``[N, MENTIONS]`` words, by class and then by place; 0 where there are fewer, or for a repeat."""
    length = words.shape[1]
    classes = words & CLASS_MASK
    ranks = (classes - 1 & CLASS_MASK) * length + torch.arange(length, device=words.device, dtype=words.dtype)
    found = words.gather(1, ranks.topk(MENTIONS - 1, largest=False).indices)
    found = found * (found & CLASS_MASK).sign()
    found[:, 1:] *= found[:, 1:] != found[:, :-1]
    return pad(found, (0, 1), value=STORY)


def find_mentions(stories: Tensor) -> Mentions:
    """Shapes: ``stories`` is ``[B, S, L]``."""
    present = stories[..., 0].T > 0
    step, story = present.nonzero(as_tuple=True)
    words = stories.flatten(0, 1).index_select(0, story * stories.shape[1] + step)
    mentioned = _mentioned(words)
    size = mentioned.numel()
    numbers = torch.arange(size, device=words.device)
    # A missing mention gets a slot of its own, which serves its sentence as scratch memory.
    spare = (len(stories) << _STORY_SHIFT) + (numbers << CLASS_BITS)
    keys = torch.where(mentioned.flatten() > 0, (story[:, None] << _STORY_SHIFT | mentioned).flatten(), spare)
    keys, order = keys.sort(stable=True)
    opens = keys != keys.roll(1)
    opens[0] = True
    closes, slot = opens.roll(-1), opens.cumsum(0) - 1

    def chain(starts: Tensor, ends: Tensor, shift: int) -> Chain:
        before = torch.where(starts, size + slot, order.roll(shift))
        return Chain(torch.empty_like(before).scatter_(0, order, before), order[ends])

    forward, backward = chain(opens, closes, 1), chain(closes, opens, -1)
    neighbour = torch.stack([forward.before, backward.before], 1).clamp_(max=size).flatten() // MENTIONS
    nearby = torch.cat([mentioned, mentioned.new_zeros(1, MENTIONS)]).index_select(0, neighbour)
    own = torch.where(mentioned > 0, mentioned, -1)
    links = (own[:, :, None] == nearby.view(len(words), 1, -1)).flatten(1)
    sizes = [count for count in present.sum(1).tolist() if count]
    return Mentions(words, sizes, keys[opens], forward, backward, links)
