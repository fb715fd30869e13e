"""The slot network: one state for each person, variable, object and room, updated sentence by sentence.

It knows a name only by its class and by where else that name occurs, so renaming changes nothing.
"""

import torch
from torch import Tensor, nn

from qraq.episodes.batch import Observation
from qraq.errors import require
from qraq.networks.bags import PLACES, look_up, placed_table, row_lookup, sum_placed_words
from qraq.networks.base import MASKED, PRICE_FEATURES, Network, Scores, mask, prices, softmax
from qraq.networks.mentions import LINKS, STORY, Mentions, find_mentions
from qraq.networks.sweep import Sweep, joined, run_sweeps
from qraq.networks.sweep_kernels import Weights
from qraq.story.vocabulary import CANNOT_TELL, CANNOT_TELL_ID, CLASS_MASK, Vocabulary, WordClass

_CLASSES = len(WordClass)
_SLOT_KINDS = STORY + 1


def _head(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class SlotNetwork(Network):
    """With ``costs``, a variable's slot starts from its price.

    With ``tags``, a slot starts from its place in its class, by first appearance, counted round that many.
    It can say "cannot tell" if its vocabulary holds that word.
    """

    takes_any_names = True
    rows: Tensor

    def __init__(
        self,
        vocabulary: Vocabulary,
        width: int = 16,
        hidden: int = 64,
        sweeps: int = 5,
        tags: int = 0,
        costs: bool = False,
        inertia: float = 0.0,
    ) -> None:
        super().__init__(vocabulary)
        for name, value in {"width": width, "hidden": hidden, "sweeps": sweeps}.items():
            require(value >= 1, f"model.network.{name}", "must be at least 1.")
        require(tags >= 0, "model.network.tags", "must be at least 0.")
        self.sees_costs, self.tag_count = costs, tags
        self.register_buffer("rows", row_lookup(vocabulary.other, first_row=_CLASSES), persistent=False)
        known = _CLASSES - 1 + len(vocabulary.other)
        self.words = nn.Parameter(0.2 * torch.randn(known, 1, hidden))
        self.placed_words = nn.Parameter(0.2 * torch.randn(known, PLACES, hidden))
        self.links = nn.Linear(LINKS, hidden)
        self.start = nn.Parameter(0.5 * torch.randn(2 * _SLOT_KINDS, width))
        self.sweeps = nn.ModuleList(Sweep(width, hidden, inertia) for _ in range(sweeps))
        self.norm = nn.LayerNorm(hidden)
        self.answer = _head(2 * width, hidden, 1)
        self.variable = nn.Linear(2 * width + hidden + costs * PRICE_FEATURES, hidden)
        self.summary = nn.Linear(2 * hidden + width + 2, hidden)
        self.query = _head(hidden, hidden, 1)
        self.stop = nn.Linear(hidden, 2)
        self.tags = nn.Parameter(0.5 * torch.randn(_SLOT_KINDS, tags, width)) if tags else None
        self.prices = nn.Parameter(0.2 * torch.randn(PRICE_FEATURES, width)) if costs else None
        can_say = CANNOT_TELL in vocabulary.rooms
        self.cannot_tell = _head(hidden + 2 * width, hidden, 1) if can_say else None

    def derive(self) -> tuple[Tensor, Weights]:
        return placed_table(self.words + self.placed_words), joined(self.sweeps)

    def forward(self, observation: Observation) -> Scores:
        # The question is read as a sentence too: its subject needs a slot even if the story never names them.
        question = observation.words[:, 0]
        subjects = (question * (question & CLASS_MASK).sign()).amax(1, keepdim=True)
        wanted = [subjects, observation.rooms, observation.variables + observation.closed]
        mentions = find_mentions(observation.words, torch.cat(wanted, 1))
        asked, room_slots, variable_slots = mentions.wanted.split([words.shape[1] for words in wanted], 1)
        slots, priced = self._start(mentions, asked[:, 0]), []
        if self.prices is not None:
            priced = [prices(observation).to(slots.dtype)]
            starts = (priced[0] @ self.prices).flatten(0, 1)
            slots = slots.index_add(0, variable_slots.flatten(), starts.to(slots.dtype))
        table, weights = self.derived()
        sentences = self._encode(observation.words, mentions, table)
        sentences, slots = run_sweeps(sentences, slots, mentions, weights)
        subject = slots.index_select(0, asked[:, 0])

        def with_subject(chosen: Tensor) -> Tensor:
            return torch.cat([look_up(slots, chosen), subject[:, None].expand(-1, chosen.shape[1], -1)], 2)

        last_sentences = self.norm(look_up(sentences, mentions.last[variable_slots]))
        variables = self.variable(
            torch.cat([with_subject(variable_slots), last_sentences, *priced], 2)
        ).relu()
        answer = self.answer(with_subject(room_slots))[..., 0]
        unknowable: Tensor | float = MASKED
        if self.cannot_tell is not None:
            closed = (variables * (observation.closed > 0)[..., None]).amax(1)
            unknowable = self.cannot_tell(torch.cat([closed, subject, slots[: len(subject)]], 1))
        answer = torch.where(observation.rooms == CANNOT_TELL_ID, unknowable, answer.float())
        variables = variables * (observation.variables > 0)[..., None]
        top = softmax(mask(answer.detach(), observation.rooms)).amax(1, keepdim=True)
        certainty = [top, (1.0001 - top).log() / 5]
        summary = self.summary(
            torch.cat([variables.amax(1), variables.sum(1) / 4, subject, *certainty], 1)
        ).relu()
        stop, level = self.stop(summary).unbind(1)
        query = self.query(variables + summary[:, None])[..., 0] + level[:, None]
        return Scores(query, stop, answer)

    def _encode(self, stories: Tensor, mentions: Mentions, table: Tensor) -> Tensor:
        """Each sentence's wording: its words in their places, with only a class for each name."""
        words = stories.flatten(0, 1).index_select(0, mentions.places)
        classes = words & CLASS_MASK
        rows = look_up(self.rows, words * (classes == 0)) + classes
        wording = sum_placed_words(rows, table)
        return wording + self.links(mentions.links.to(wording.dtype))

    def _start(self, mentions: Mentions, asked: Tensor) -> Tensor:
        kinds = mentions.classes.clone()
        kinds[asked] += _SLOT_KINDS
        slots = self.start.index_select(0, kinds)
        if self.tags is None:
            return slots
        tags = mentions.classes * self.tag_count + mentions.ranks % self.tag_count
        return slots + self.tags.flatten(0, 1).index_select(0, tags)
