"""Problems as tensors, and the part of them that an agent may see.

Shapes: B problems, S sentences, L words, K variables, R rooms.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from qraq.story.arrays import ProblemArrays
from qraq.story.tokens import spell_out
from qraq.story.vocabulary import CANNOT_TELL_ID


class Observation(NamedTuple):
    """The story as it now reads. Every field follows from its words and its costs; 0 is padding."""

    words: Tensor  # [B, 1 + S, L] the question, then the story, with the replies so far written in
    ages: Tensor  # [B, S] 1 for the last event, 2 for the one before; 0 for context
    variables: Tensor  # [B, K] the word of each variable that is still hidden and can be asked about
    holds: Tensor  # [B, K, S] 1.0 where a sentence was written with that variable
    rooms: (
        Tensor  # [B, R] the word of each room that the story mentions; then "cannot tell", if it may be said
    )
    costs: Tensor  # [B, K] what asking about each variable costs, as floats; 0 if it is closed
    closed: Tensor  # [B, K] the word of each closed variable


class Batch(NamedTuple):
    """See ``Tokens`` and ``ProblemArrays`` for the fields."""

    words: Tensor
    slots: Tensor
    shifts: Tensor
    holds: Tensor
    ages: Tensor
    variables: Tensor
    rooms: Tensor
    costs: Tensor
    answer: Tensor
    possible: Tensor
    relevance: Tensor  # 16 bits, signed: torch cannot index unsigned ones on every device
    best: Tensor
    depth: Tensor

    @classmethod
    def of(cls, problems: ProblemArrays) -> "Batch":
        story = (problems.ages, problems.variables, problems.rooms, problems.costs.astype(np.float32))
        tables = (problems.relevance.view(np.int16), problems.best.view(np.int16))
        labels = (problems.answer, problems.possible, *tables, problems.depth)
        return cls(*map(torch.from_numpy, (*spell_out(problems), *story, *labels)))

    def to(self, device: torch.device) -> "Batch":
        return Batch._make(tensor.to(device, non_blocking=device.type == "cuda") for tensor in self)

    def without_cannot_tell(self) -> "Batch":
        """For a network that never learned to say it."""
        return self._replace(rooms=self.rooms * (self.rooms != CANNOT_TELL_ID))

    def observe(self, episode: Tensor, revealed: Tensor) -> Observation:
        """The stories numbered ``episode``, each with the variables in its mask ``revealed`` told."""
        words, slots, shifts, holds, ages, variables, rooms, costs = (
            field.index_select(0, episode)
            for field in tuple(self)[:8]  # torch 2.7 cannot compile a named tuple's slice
        )
        told = (revealed[:, None, None] >> slots).bitwise_and_(1)
        closed = variables * (costs == 0)
        hidden = (variables - closed) * ~self.unpack(revealed)
        return Observation(words.addcmul_(told, shifts), ages, hidden, holds, rooms, costs, closed)

    def relevant(self, episode: Tensor, revealed: Tensor) -> Tensor:
        return self.relevance[episode, revealed].int() & 0xFFFF

    def best_queries(self, episode: Tensor, revealed: Tensor) -> Tensor:
        return self.best[episode, revealed].int() & 0xFFFF

    def unpack(self, masks: Tensor) -> Tensor:
        """Shapes: ``[B]`` bit masks to ``[B, K]`` booleans."""
        slots = torch.arange(self.variables.shape[1], device=masks.device, dtype=masks.dtype)
        return (masks[:, None] >> slots & 1).bool()
