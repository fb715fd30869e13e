"""The yardstick: a textbook memory network in eager PyTorch, with no simulation, rollout or framework.

It has 4 hops, 50 dimensions, 60 words and sentences of 8, and trains with Adam on one random batch of 256.
"""

import time

import torch
from torch import Tensor, nn


class BareNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.hop, self.head = nn.Embedding(60, 50), nn.Linear(50, 50), nn.Linear(50, 60)
        self.positions = torch.rand(8, 50)

    def forward(self, stories: Tensor) -> Tensor:
        vectors = (self.table(stories) * self.positions).sum(2)
        state, memory = vectors[:, 0], vectors[:, 1:]
        for _ in range(4):
            read = (memory * memory.bmm(state.unsqueeze(2)).softmax(1)).sum(1)
            state = self.hop(state + read).tanh()
        return self.head(state)


def bare_rate(sentences: int, steps: int = 400, untimed: int = 10) -> float:
    """Training decisions a second, on one thread."""
    torch.set_num_threads(1)
    network, stories = BareNetwork(), torch.randint(60, (256, 1 + sentences, 8))
    optimizer, times = torch.optim.Adam(network.parameters()), []
    for _ in range(untimed + steps + 1):
        times.append(time.perf_counter())
        optimizer.zero_grad()
        nn.functional.cross_entropy(network(stories), stories[:, 0, 0]).backward()
        optimizer.step()
    return steps * len(stories) / (times[-1] - times[untimed])
