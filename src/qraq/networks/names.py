"""Canonical names: the people, variables, objects and rooms of a story, numbered as they first appear.

The question comes first, so its subject is always number 0, and a network need not learn for each name
that two mentions are the same. Shapes: B stories of S sentences of L words, P = SL, V rows of words.
"""

import torch
from torch import Tensor, nn

from qraq.story.vocabulary import Vocabulary, WordClass

_COUNT_BITS = 7  # one running sum counts all four classes, each in bits of its own


def _of_subject(stories: Tensor) -> Tensor:
    """``[B, P]``: the question, and then the story from its end, blank wherever the subject is not named."""
    subject = stories[:, :1].amax(2, keepdim=True)  # names have the last rows
    return (stories * (stories == subject).any(2, keepdim=True)).flip(1, 2).roll(1, 1).flatten(1)


class CanonicalNames(nn.Module):
    """Rows are those of ``row_lookup(vocabulary.words)``.

    With ``from_subject``, the sentences that name the subject come next after the question, read backwards.
    The last room that is named with the subject is then always number 0 too.
    """

    shifts: Tensor
    ones: Tensor
    bases: Tensor

    def __init__(self, vocabulary: Vocabulary, from_subject: bool = False) -> None:
        super().__init__()
        self.from_subject = from_subject
        self.first_name = 1 + len(vocabulary.other)
        sizes = torch.tensor([len(vocabulary.of_class(kind)) for kind in list(WordClass)[1:]])
        shifts = (_COUNT_BITS * torch.arange(len(sizes))).repeat_interleave(sizes)
        bases = (self.first_name - 1 + sizes.cumsum(0) - sizes).repeat_interleave(sizes)
        for name, values in {"shifts": shifts, "ones": 1 << shifts, "bases": bases}.items():
            self.register_buffer(name, values.int(), persistent=False)

    def forward(self, stories: Tensor, others: Tensor) -> tuple[Tensor, Tensor]:
        """Rename the rows of ``stories [B, S, L]``, and those of ``others [B, X]`` to match."""
        rows = stories.flatten(1).long()
        stand_ins = self._stand_ins(torch.cat([_of_subject(stories), rows], 1) if self.from_subject else rows)
        return stand_ins.gather(1, rows).view_as(stories), stand_ins.gather(1, others.long())

    def _stand_ins(self, rows: Tensor) -> Tensor:
        """Shapes: ``[B, P]`` to ``[B, V]``. A word that the story lacks keeps its row."""
        size, places = rows.shape
        own = torch.arange(self.first_name + len(self.bases), device=rows.device, dtype=torch.int32)
        place = torch.arange(places, device=rows.device, dtype=torch.int32).expand(size, -1)
        first = own.new_full((size, len(own)), places).scatter_reduce_(1, rows, place, "amin")
        first = first[:, self.first_name :].long()
        arrivals = own.new_zeros(size, places + 1).scatter_(1, first, self.ones.expand(size, -1))
        counts = arrivals.cumsum(1, dtype=torch.int32).gather(1, first)
        renamed = (counts >> self.shifts & (1 << _COUNT_BITS) - 1) + self.bases
        renamed = torch.where(first < places, renamed, own[self.first_name :])
        return torch.cat([own[: self.first_name].expand(size, -1), renamed], 1)
