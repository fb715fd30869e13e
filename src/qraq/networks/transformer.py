"""A small Transformer with a token for each sentence, in canonical names.

A token is the sum of a vector for each word in its place, one for the event's age and one for its variables'
prices. The question's token decides whether to answer, and with which room.

Shapes: B stories, S sentences, L words, K variables, R rooms.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from qraq.episodes.batch import Observation
from qraq.errors import require
from qraq.networks.bags import PLACES, look_up, placed_table, row_lookup, sum_placed_words
from qraq.networks.base import PRICE_FEATURES, Network, Scores, prices
from qraq.networks.names import CanonicalNames
from qraq.story.vocabulary import Vocabulary


class Transformer(Network):
    sees_costs = True
    rows: Tensor

    def __init__(
        self, vocabulary: Vocabulary, width: int = 64, layers: int = 3, heads: int = 4, times: int = 64
    ) -> None:
        super().__init__(vocabulary)
        for name, value in {"width": width, "layers": layers, "heads": heads, "times": times}.items():
            require(value >= 1, f"model.network.{name}", "must be at least 1.")
        require(width % heads == 0, "model.network.width", "must be a multiple of model.network.heads.")
        known = len(vocabulary.words)
        self.register_buffer("rows", row_lookup(vocabulary.words), persistent=False)
        self.names = CanonicalNames(vocabulary)
        self.words = nn.Parameter(0.3 * torch.randn(known, 1, width))
        self.placed_words = nn.Parameter(0.1 * torch.randn(known, PLACES, width))
        self.times = nn.Parameter(0.1 * torch.randn(1 + times, 1, width))  # older events share the last
        self.prices = nn.Parameter(0.02 * torch.randn(PRICE_FEATURES, width))
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, heads, 2 * width, dropout=0, batch_first=True, norm_first=True)
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(width)
        self.keys = nn.Parameter(0.02 * torch.randn(1 + known, 1, width))  # to score a variable or a room
        self.query = nn.Linear(width, 1)
        self.stop = nn.Linear(width, 1)

    def forward(self, observation: Observation) -> Scores:
        choices = look_up(self.rows, torch.cat([observation.variables, observation.rooms], 1))
        words, choices = self.names(look_up(self.rows, observation.words), choices)
        tokens = sum_placed_words(words.flatten(0, 1), placed_table(self.words + self.placed_words))
        ages = pad(observation.ages, (1, 0)).clamp_(max=len(self.times) - 1)
        priced = pad(observation.holds.mT @ prices(observation) @ self.prices, (0, 0, 1, 0))
        tokens = tokens.view(*ages.shape, -1) + look_up(self.times[:, 0], ages) + priced
        for layer in self.layers:
            tokens = layer(tokens, src_key_padding_mask=words[..., 0] == 0)
        tokens = self.norm(tokens)
        question, holds = tokens[:, 0], observation.holds
        variables = (holds / holds.sum(2, keepdim=True).clamp(min=1)) @ tokens[:, 1:] + question[:, None]
        variable_keys, room_keys = look_up(self.keys[:, 0], choices).tensor_split([holds.shape[1]], 1)
        query = self.query(variables)[..., 0] + (variables * variable_keys).sum(2)
        return Scores(query, self.stop(question)[:, 0], (question[:, None] * room_keys).sum(2))
