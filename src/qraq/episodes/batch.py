"""Problems as tensors, and the part of them that an agent may see.

Shapes: B problems, S sentences, L words, K variables, R rooms.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from qraq.story.arrays import ProblemArrays
from qraq.story.tokens import spell_out


class Observation(NamedTuple):
    """The story as it now reads. Every field follows from its words; 0 is padding."""

    words: Tensor  # [B, 1 + S, L] the question, then the story, with the replies so far written in
    ages: Tensor  # [B, S] 1 for the last event, 2 for the one before; 0 for context
    variables: Tensor  # [B, K] the word of each variable that is still hidden
    holds: Tensor  # [B, K, S] 1.0 where a sentence was written with that variable
    rooms: Tensor  # [B, R] the word of each room that the story mentions


class Batch(NamedTuple):
    """See ``Tokens`` and ``ProblemArrays`` for the fields."""

    words: Tensor
    slots: Tensor
    shifts: Tensor
    holds: Tensor
    ages: Tensor
    variables: Tensor
    rooms: Tensor
    answer: Tensor
    possible: Tensor
    relevance: Tensor  # 16 bits, signed: torch cannot index unsigned ones on every device
    depth: Tensor

    @classmethod
    def of(cls, problems: ProblemArrays) -> "Batch":
        story = (problems.ages, problems.variables, problems.rooms)
        labels = (problems.answer, problems.possible, problems.relevance.view(np.int16), problems.depth)
        return cls(*map(torch.from_numpy, (*spell_out(problems), *story, *labels)))

    def to(self, device: torch.device) -> "Batch":
        return Batch._make(tensor.to(device, non_blocking=device.type == "cuda") for tensor in self)

    def observe(self, episode: Tensor, revealed: Tensor) -> Observation:
        """The stories numbered ``episode``, each with the variables in its mask ``revealed`` told."""
        words, slots, shifts, holds, ages, variables, rooms = (
            field.index_select(0, episode) for field in self[:7]
        )
        told = (revealed[:, None, None] >> slots).bitwise_and_(1)
        hidden = ~self.unpack(revealed)
        return Observation(words.addcmul_(told, shifts), ages, variables * hidden, holds, rooms)

    def relevant(self, episode: Tensor, revealed: Tensor) -> Tensor:
        return self.relevance[episode, revealed].int() & 0xFFFF

    def unpack(self, masks: Tensor) -> Tensor:
        """Shapes: ``[B]`` bit masks to ``[B, K]`` booleans."""
        slots = torch.arange(self.variables.shape[1], device=masks.device, dtype=masks.dtype)
        return (masks[:, None] >> slots & 1).bool()
