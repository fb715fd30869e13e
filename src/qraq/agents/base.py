"""What all ways of learning share: playing, validating, and the optimiser's schedule."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import pytorch_lightning as pl
import torch
from torch import Tensor

from qraq.episodes.batch import Batch, Observation
from qraq.episodes.loop import Played, judge, play
from qraq.episodes.metrics import Outcome, summarise
from qraq.episodes.rules import Rewards
from qraq.errors import require
from qraq.networks.base import MASKED, Network, Scores, log_softmax, mask
from qraq.simulator.stream import derive_seed
from qraq.story.vocabulary import Vocabulary

_WARM_UP = 0.02  # share of training over which the learning rate rises
_FINAL_RATE = 0.01


@dataclass(frozen=True)
class Plan:
    """How an agent is to be trained. One that only plays needs none."""

    optimizer: Callable[..., torch.optim.Optimizer]
    steps: int
    seed: int = 0
    lr_decay: float = 0.0
    fixed_shapes: bool = False
    compile: bool = False

    def __post_init__(self) -> None:
        require(0 <= self.lr_decay <= 1, "lr_decay", "must be from 0 to 1.")


class Agent(pl.LightningModule):
    """A subclass gives ``loss``, and ``act`` if it does not simply take the highest score."""

    progress: Tensor
    query_reward: Tensor
    plan: Plan

    def __init__(self, network: Network, rewards: Rewards) -> None:
        super().__init__()
        self.network, self.rewards = network, rewards
        # Tensors, so that checkpoints keep them and a compiled step sees them change.
        self.register_buffer("progress", torch.zeros(()))
        self.register_buffer("query_reward", torch.tensor(float(rewards.query)))
        self.step = 0  # batches trained on
        self.validation: dict[str, Any] = {}
        self._outcomes: list[Outcome] = []

    @property
    def known_words(self) -> Vocabulary | None:
        """The words into which a problem must be put for this agent, if it needs any."""
        return None if self.network.takes_any_names else self.network.vocabulary

    def forward(self, observation: Observation) -> Scores:
        query, stop, answer = self.network(observation)
        return Scores(
            mask(query.float(), observation.variables), stop.float(), mask(answer.float(), observation.rooms)
        )

    def loss(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss, and figures to average for the log. They include ``decisions``."""
        raise NotImplementedError

    def act(self, observation: Observation) -> Tensor:
        """The greedy action."""
        scores = self(observation)
        return as_action(query_scores(scores).argmax(1), scores.answer.argmax(1), scores)

    @torch.no_grad()
    def play(self, batch: Batch, choose: Callable[[Observation], Tensor] | None = None) -> Played:
        """Play greedily, or for training with ``choose``."""
        batch = batch if choose else batch.to(self.device)
        fixed_shapes = choose is not None and self.plan.fixed_shapes

        def policy(episode: Tensor, revealed: Tensor) -> Tensor:
            # Inference mode spares each operation some bookkeeping, but cannot be compiled.
            with nullcontext() if fixed_shapes else torch.inference_mode():
                return (choose or self.act)(batch.observe(episode, revealed))

        return play(batch, policy, fixed_shapes)

    def play_scored(
        self, batch: Batch, choose: Callable[[Scores, Tensor, Tensor], Tensor]
    ) -> tuple[Played, Scores]:
        """Play with ``choose(scores, episode, revealed)``, and keep the scores, a row for each decision.

        They keep their graphs, so that no state goes through the network twice.
        """
        turns: list[Scores] = []

        def policy(episode: Tensor, revealed: Tensor) -> Tensor:
            turns.append(self(batch.observe(episode, revealed)))
            return choose(turns[-1], episode, revealed)

        played = play(batch, policy, self.plan.fixed_shapes)
        return played, Scores(*[torch.cat([turn[head] for turn in turns]) for head in range(3)])

    def training_step(self, batch: Batch, index: int) -> dict[str, Any]:
        loss, figures = self._loss(batch)
        return {"loss": loss, "figures": figures}

    def on_fit_start(self) -> None:
        self._loss = torch.compile(self.loss, mode="reduce-overhead") if self.plan.compile else self.loss
        if self.device.type == "cuda":
            torch.cuda.manual_seed(derive_seed("device", self.plan.seed, self.global_rank, self.step))

    def on_train_batch_start(self, batch: Batch, index: int) -> None:
        """Everything that varies is a function of the step, so a resumed run needs no more than that."""
        step = self.step
        torch.default_generator.manual_seed(derive_seed("step", self.plan.seed, self.global_rank, step))
        self.progress.fill_(step / self.plan.steps)
        rate = learning_rate_factor(step, self.plan.steps, self.plan.lr_decay)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = rate * group.setdefault("initial_lr", group["lr"])

    def on_train_batch_end(self, outputs: Any, batch: Batch, index: int) -> None:
        self.step += 1

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["global_step"] = self.step

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.step = checkpoint["global_step"]

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return self.plan.optimizer(self.parameters())

    def validation_step(self, batch: Batch, index: int) -> None:
        self._outcomes.append(judge(batch, self.play(batch))[0])

    def on_validation_epoch_end(self) -> None:
        summary, self._outcomes = summarise(self._outcomes), []
        for_queries = float(self.query_reward) * summary["mean_queries"]
        summary["return"] = self.rewards.for_answer(summary["answer_accuracy"]) + for_queries
        # Every rank plays the whole set, and takes one rank's word, so all decide alike from it.
        self.validation = self.trainer.strategy.broadcast(summary)


def learning_rate_factor(step: int, steps: int, decay: float) -> float:
    """A short rise, a plateau, then a fall to near zero over the last ``decay`` of the run. 0 is constant."""
    if not decay:
        return 1.0
    return min((step + 1) / (_WARM_UP * steps), max((1 - step / steps) / decay, _FINAL_RATE), 1.0)


def query_scores(scores: Scores) -> Tensor:
    """``[B, K + 1]``: each variable, then "answer now"."""
    return torch.cat([scores.query, scores.stop[:, None]], 1)


def as_action(query: Tensor, room: Tensor, scores: Scores) -> Tensor:
    """The loop's action, from a choice among ``query_scores`` and a choice of room."""
    return query + room * (query == scores.query.shape[1])


def chosen(values: Tensor, index: Tensor) -> Tensor:
    return values.gather(1, index[:, None])[:, 0]


def verdict_loss(answer_scores: Tensor, room: Tensor, rewarded: Tensor) -> Tensor:
    """``-log p`` of the agent's own answer if it was rewarded, and ``-log(1 - p)`` if it was penalised."""
    own = torch.arange(answer_scores.shape[1], device=room.device) == room[:, None]
    return -log_softmax(answer_scores).masked_fill(own != rewarded[:, None], MASKED).logsumexp(1)


def entropy(log_probabilities: Tensor) -> Tensor:
    return -(log_probabilities.exp() * log_probabilities).sum(1)
