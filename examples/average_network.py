from torch import nn

from qraq.episodes.batch import Observation
from qraq.networks.bags import look_up, row_lookup
from qraq.networks.base import Network, Scores
from qraq.story.vocabulary import Vocabulary


class AverageNetwork(Network):
    """Scores each variable and room against the average of the story's words."""

    def __init__(self, vocabulary: Vocabulary, width: int = 32) -> None:
        super().__init__(vocabulary)
        self.register_buffer("rows", row_lookup(vocabulary.words), persistent=False)
        self.embed = nn.Embedding(1 + len(vocabulary.words), width, padding_idx=0)
        self.stop = nn.Linear(width, 1)

    def forward(self, observation: Observation) -> Scores:
        words, variables, rooms = (
            self.embed(look_up(self.rows, ids))
            for ids in (observation.words, observation.variables, observation.rooms)
        )
        story = words.sum((1, 2)) / (observation.words > 0).sum((1, 2))[:, None]
        query, answer = ((vectors * story[:, None]).sum(2) for vectors in (variables, rooms))
        return Scores(query, self.stop(story)[:, 0], answer)
