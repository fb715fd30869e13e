"""What all ways of learning share: playing, logging, saving, and the optimiser's schedule."""

from collections.abc import Callable, Collection
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

import pytorch_lightning as pl
import torch
from torch import Tensor

from qraq.agents.plan import Plan
from qraq.agents.serialization import FORMAT_VERSION, read_checkpoint
from qraq.agents.tally import Tally, headlines
from qraq.building import Recorded, construct, instantiate
from qraq.episodes.batch import Batch, Observation
from qraq.episodes.evaluation import evaluate
from qraq.episodes.loop import Played, judge, play
from qraq.episodes.metrics import METRICS, Outcome, summarise
from qraq.episodes.rules import Rewards
from qraq.errors import QraqError, require
from qraq.networks.base import MASKED, Network, Scores, log_softmax, mask
from qraq.oracle.solution import Solution
from qraq.simulator.stream import derive_seed
from qraq.story.vocabulary import CANNOT_TELL, Vocabulary


class Agent(Recorded, pl.LightningModule):
    """A subclass gives ``loss``, and ``act`` if it does not simply take the highest score."""

    objective = "val/return"  # what picks the best checkpoint; higher is better
    saw_labels: bool | None = None  # whether the oracle's labels shaped these weights, if that is known
    needs_plans = False  # whether training batches must have ``best``
    progress: Tensor
    query_reward: Tensor

    def __init__(self, network: Network, rewards: Rewards = Rewards()) -> None:
        super().__init__()
        self.network, self.rewards = network, rewards
        # Tensors, so that checkpoints keep them and a compiled step sees them change.
        self.register_buffer("progress", torch.zeros(()))
        self.register_buffer("query_reward", torch.tensor(float(rewards.query)))
        self.plan, self.tally = Plan(), Tally()
        self.step = 0  # batches trained on
        self.warm = False  # true until a curriculum switches to the run's own reward
        self.row: dict[str, Any] = {}  # the latest validation, as in curves.csv
        self._outcomes: list[Outcome] = []

    @classmethod
    def from_config(
        cls, config: dict[str, Any], vocabulary: Vocabulary, trust: Collection[str] | None = None
    ) -> Self:
        """The agent that a config's ``model`` and ``reward`` describe."""
        model, reward = config["model"], config["reward"] or {}
        rewards = construct("reward", Rewards, {k: v for k, v in reward.items() if k != "curriculum"})
        network = instantiate("model.network", model["network"], Network, vocabulary, trust=trust)
        return instantiate("model.learner", model["learner"], cls, network, rewards, trust=trust)

    @classmethod
    def load_from_checkpoint(  # type: ignore[override]
        cls,
        checkpoint_path: str | Path,
        map_location: Any = "cpu",
        trust: Collection[str] = (),
        strict: bool = True,
        weights_only: bool | None = None,
    ) -> Self:
        """Lightning's cannot build the network, and would not check what the file asks it to import.

        Only tensors and plain data are read, whatever ``weights_only`` says.
        """
        checkpoint = read_checkpoint(checkpoint_path)
        try:
            header = checkpoint["qraq"]
            agent = cls.from_config(header["config"], Vocabulary(**header["vocabulary"]), trust)
            agent.load_state_dict(checkpoint["state_dict"], strict)
        except QraqError as error:
            raise QraqError(f"{checkpoint_path}: {error}") from None
        except (AttributeError, KeyError, TypeError, RuntimeError):
            raise QraqError(f"{checkpoint_path}: its weights do not fit the network that it names.") from None
        agent.saw_labels = header.get("saw_labels", agent.saw_labels)
        return agent.to(map_location)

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
        return greedy(self(observation))

    @torch.no_grad()
    def play(self, batch: Batch, choose: Callable[[Observation], Tensor] | None = None) -> Played:
        """Play greedily, or for training with ``choose``."""
        batch = batch if choose else batch.to(self.device)
        if not choose and CANNOT_TELL not in self.network.vocabulary.rooms:
            batch = batch.without_cannot_tell()
        fixed_shapes = choose is not None and self.plan.fixed_shapes

        def policy(episode: Tensor, revealed: Tensor) -> Tensor:
            # Inference mode spares each operation some bookkeeping, but cannot be compiled.
            with nullcontext() if fixed_shapes else torch.inference_mode():
                return (choose or self.act)(batch.observe(episode, revealed))

        with self.network.same_weights():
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

        with self.network.same_weights():
            played = play(batch, policy, self.plan.fixed_shapes)
        return played, Scores(*[torch.cat([turn[head] for turn in turns]) for head in range(3)])

    def setup(self, stage: str) -> None:
        precision = self.trainer.precision
        require(precision == "32-true", "trainer.precision", f"the agents need 32-true, not {precision}.")
        self.data: Any = self.trainer.datamodule  # type: ignore[attr-defined]
        require(hasattr(self.data, "schedule"), "datamodule", "must be a qraq.training.data.QraqData.")
        if stage == "fit":
            self.plan = replace(self.plan, steps=self.data.schedule.steps)
            if self.plan.pretrain and not self.step:
                self.network.pretrain(self.data.sentences())
            if self.step and not self.trainer.global_step:  # a new Trainer begins a new schedule
                self.step, self.tally = 0, Tally()
            self.tally.start()

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return self.plan.optimizer(self.parameters())

    def on_train_start(self) -> None:
        self._compiled = torch.compile(self.loss, mode="reduce-overhead") if self.plan.compile else None
        if self.device.type == "cuda":
            torch.cuda.manual_seed(derive_seed("device", self.data.seed, self.global_rank, self.step))
        self._look_ahead()

    def on_train_epoch_start(self) -> None:
        self.tally.wait()

    def on_train_batch_start(self, batch: Batch, index: int) -> None:
        """Everything that varies is a function of the step, so a resumed run needs no more than that."""
        self.tally.work()
        torch.default_generator.manual_seed(derive_seed("step", self.data.seed, self.global_rank, self.step))
        self.progress.fill_(self.step / self.plan.steps)

    def training_step(self, batch: Batch, index: int) -> dict[str, Any]:
        # The last batch may be short, and is not worth a second compilation.
        compiled = self._compiled if self.step + 1 < self.plan.steps else None
        loss, figures = (compiled or self.loss)(batch)
        return {"loss": loss, "figures": figures}

    def on_train_batch_end(self, outputs: Any, batch: Batch, index: int) -> None:
        self.tally.add({"loss": outputs["loss"], **outputs["figures"]})
        self.step += 1
        self._look_ahead()

    def _look_ahead(self) -> None:
        """Stop, or set the coming step's learning rate before any callback looks at it."""
        self.trainer.should_stop |= self.step >= self.plan.steps
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = self.plan.rate(self.step) * group.setdefault("initial_lr", group["lr"])

    def validation_step(self, batch: Batch, index: int) -> None:
        self._outcomes.append(judge(batch, self.play(batch))[0])

    def on_validation_epoch_end(self) -> None:
        # Every rank plays the whole set, and takes one rank's word, so all decide alike from it.
        summary, self._outcomes = self.trainer.strategy.broadcast(summarise(self._outcomes)), []
        query_reward = round(float(self.query_reward), 6)
        summary["return"] = self.rewards.total(summary["answer_accuracy"], summary["mean_cost"], query_reward)
        counters, means = self.tally.close_round(self.trainer)
        by_depth = summary["by_depth"].items()
        self.row = {
            "episodes": self.data.schedule.all_episodes_by(self.step),
            **counters,
            "query_reward": query_reward,
            "switched": int(not self.warm),
            **{f"train/{name}": mean for name, mean in means.items()},
            **{f"val/{name}": summary[name] for name in (*METRICS, "return", "mean_queries")},
            **{f"val_completeness/depth_{d}": part["trajectory_completeness"] for d, part in by_depth},
        }
        self._log_exactly(self.row)

    def test_step(self, solutions: list[Solution], index: int) -> None:
        """The one batch is the whole test set. ``tested`` keeps its metrics and trajectories."""
        self.tested = evaluate(self.play, solutions, self.known_words)
        self._log_exactly(headlines(self.tested[0]))

    def _log_exactly(self, figures: dict[str, Any]) -> None:
        """Lightning would round a plain number to single precision. These stay on the CPU."""
        known = {name: value for name, value in figures.items() if value is not None}
        self.log_dict({name: torch.tensor(v, dtype=torch.float64) for name, v in known.items()}, batch_size=1)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.tally.catch_up(self.trainer)
        checkpoint["global_step"], checkpoint["tally"] = self.step, self.tally.state
        checkpoint["qraq"] = {
            "format_version": FORMAT_VERSION,
            "config": self.plan.config or self._own_config(),
            "vocabulary": asdict(self.network.vocabulary),
            "saw_labels": self.saw_labels,
        }

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.step = checkpoint.get("global_step", 0)
        self.tally.state |= checkpoint.get("tally", {})
        self.saw_labels = checkpoint["qraq"].get("saw_labels", self.saw_labels)

    def _own_config(self) -> dict[str, Any]:
        name = f"{type(self.network).__name__}-{type(self).__name__}"
        return {
            "model": {"name": name, "network": self.network.node, "learner": self.node},
            "reward": asdict(self.rewards),
            "data": asdict(self.data.spec),
            "recipe": "script",
            "seed": self.data.seed,
        }


def query_scores(scores: Scores) -> Tensor:
    """``[B, K + 1]``: each variable, then "answer now"."""
    return torch.cat([scores.query, scores.stop[:, None]], 1)


def as_action(query: Tensor, room: Tensor, scores: Scores) -> Tensor:
    """The loop's action, from a choice among ``query_scores`` and a choice of room."""
    return query + room * (query == scores.query.shape[1])


def greedy(scores: Scores) -> Tensor:
    return as_action(query_scores(scores).argmax(1), scores.answer.argmax(1), scores)


def chosen(values: Tensor, index: Tensor) -> Tensor:
    return values.gather(1, index[:, None])[:, 0]


def verdict_loss(answer_scores: Tensor, room: Tensor, rewarded: Tensor) -> Tensor:
    """``-log p`` of the agent's own answer if it was rewarded, and ``-log(1 - p)`` if it was penalised."""
    own = torch.arange(answer_scores.shape[1], device=room.device) == room[:, None]
    return -log_softmax(answer_scores).masked_fill(own != rewarded[:, None], MASKED).logsumexp(1)


def entropy(log_probabilities: Tensor) -> Tensor:
    return -(log_probabilities.exp() * log_probabilities).sum(1)
