"""The slot network: one state for each person, variable, object and room, updated sentence by sentence.

It knows a name only by its class and by where else that name occurs, so renaming changes nothing.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from qraq.episodes.batch import Observation
from qraq.errors import require
from qraq.networks.bags import look_up, row_lookup, sum_rows
from qraq.networks.base import Network, Scores, mask, softmax
from qraq.networks.mentions import LINKS, MENTIONS, STORY, Mentions, find_mentions
from qraq.networks.sweep import Sweep
from qraq.story.vocabulary import CLASS_MASK, Vocabulary, WordClass

_PLACES = 12  # later words share the last place
_CLASSES = len(WordClass)
_SLOT_KINDS = STORY + 1


def _head(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class SlotNetwork(Network):
    takes_any_names = True
    rows: Tensor

    def __init__(self, vocabulary: Vocabulary, width: int = 16, hidden: int = 64, sweeps: int = 5) -> None:
        super().__init__(vocabulary)
        for name, value in {"width": width, "hidden": hidden, "sweeps": sweeps}.items():
            require(value >= 1, f"model.network.{name}", "must be at least 1.")
        self.register_buffer("rows", row_lookup(vocabulary.other, first_row=_CLASSES), persistent=False)
        known = _CLASSES - 1 + len(vocabulary.other)
        self.words = nn.Parameter(0.2 * torch.randn(known, 1, hidden))
        self.placed_words = nn.Parameter(0.2 * torch.randn(known, _PLACES, hidden))
        self.links = nn.Linear(LINKS, hidden)
        self.start = nn.Parameter(0.5 * torch.randn(2 * _SLOT_KINDS, width))
        self.sweeps = nn.ModuleList(
            Sweep(width, hidden, backwards=left % 2 == 1) for left in range(sweeps)[::-1]
        )
        self.norm = nn.LayerNorm(hidden)
        self.answer = _head(2 * width, hidden, 1)
        self.variable = nn.Linear(2 * width + hidden, hidden)
        self.summary = nn.Linear(2 * hidden + width + 2, hidden)
        self.query = _head(hidden, hidden, 1)
        self.stop = nn.Linear(hidden, 2)

    def forward(self, observation: Observation) -> Scores:
        # The question is read as a sentence too: its subject needs a slot even if the story never names them.
        mentions = find_mentions(observation.words)
        question = observation.words[:, 0]
        asked = mentions.slots_of((question * (question & CLASS_MASK).sign()).amax(1, keepdim=True))[:, 0]
        sentences, slots = self._encode(mentions), self._start(mentions, asked)
        for sweep in self.sweeps:
            sentences, slots = sweep(sentences, slots, mentions)
        subject = slots.index_select(0, asked)

        def with_subject(chosen: Tensor) -> Tensor:
            return torch.cat([look_up(slots, chosen), subject[:, None].expand(-1, chosen.shape[1], -1)], 2)

        answer = self.answer(with_subject(mentions.slots_of(observation.rooms)))[..., 0]
        variable_slots = mentions.slots_of(observation.variables)
        last_sentences = self.norm(look_up(sentences, mentions.forward.last[variable_slots] // MENTIONS))
        variables = self.variable(torch.cat([with_subject(variable_slots), last_sentences], 2)).relu()
        variables = variables * (observation.variables > 0)[..., None]
        top = softmax(mask(answer.detach().float(), observation.rooms)).amax(1, keepdim=True)
        certainty = [top, (1.0001 - top).log() / 5]
        summary = self.summary(
            torch.cat([variables.amax(1), variables.sum(1) / 4, subject, *certainty], 1)
        ).relu()
        stop, level = self.stop(summary).unbind(1)
        query = self.query(variables + summary[:, None])[..., 0] + level[:, None]
        return Scores(query, stop, answer)

    def _encode(self, mentions: Mentions) -> Tensor:
        """Each sentence's wording: its words in their places, with only a class for each name."""
        classes = mentions.words & CLASS_MASK
        rows = look_up(self.rows, mentions.words * (classes == 0)) + classes
        places = torch.arange(rows.shape[1], device=rows.device, dtype=rows.dtype).clamp_(max=_PLACES - 1)
        table = torch.cat([torch.zeros_like(self.placed_words[:1]), self.words + self.placed_words])
        wording = sum_rows(rows * _PLACES + places, table.flatten(0, 1))
        return wording + self.links(mentions.links.to(wording.dtype))

    def _start(self, mentions: Mentions, asked: Tensor) -> Tensor:
        kinds = mentions.classes.clone()
        kinds[asked] += _SLOT_KINDS
        return one_hot(kinds, 2 * _SLOT_KINDS).to(self.start.dtype) @ self.start
