"""Multi-turn reinforcement learning in TRL's ``GRPOTrainer``.

TRL's ``environment_factory`` takes moves as tool calls, which would need another prompt and another reader,
and a chat template that many small models lack. Its ``rollout_func`` lets the dialogue be the usual one.
"""

import json
from collections.abc import Iterable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from qraq.episodes.metrics import score_episodes
from qraq.episodes.single import Game
from qraq.errors import require
from qraq.llm.dialogue import Dialogue
from qraq.llm.local import continue_all
from qraq.llm.prompts import load_prompt
from qraq.oracle.solution import Solution
from qraq.story.files import from_record, to_record

_MARK = "REPLY-GOES-HERE"


class Environment:
    """Gives the trainer its ``dataset``, its ``rollout`` function and its reward, ``score``."""

    def __init__(self, prompt: str | Path = "full") -> None:
        self.prompt = load_prompt(prompt)
        self.episodes: list[Dialogue] = []  # of the latest rollout

    def dataset(self, problems: Iterable[Mapping[str, Any]]) -> Any:
        """The prompts for some records of a problem file, less any that are past the planner's budget."""
        from datasets import Dataset

        solutions = (Solution(from_record(record)).require_playable() for record in problems)
        # A rollout is given nothing but the prompts, so each carries its problem, which is never tokenised.
        rows = [
            {
                "prompt": [
                    self.prompt.opening(each.problem)[-1] | {"problem": json.dumps(to_record(each.problem))}
                ]
            }
            for each in solutions
            if each.plan() is not None
        ]
        require(bool(rows), "problems", "there are none within the planner's budget.")
        return Dataset.from_list(rows)

    def rollout(self, prompts: list[Any], trainer: Any) -> dict[str, Any]:
        """Play each prompt to its end. TRL has already repeated each for its group."""
        from trl.models import unwrap_model_for_generation

        require(not trainer.use_vllm, "use_vllm", "is not supported: rollouts use the model being trained.")
        ours = all(isinstance(prompt, list) and prompt[-1].get("problem") for prompt in prompts)
        require(ours, "train_dataset", "must come from Environment.dataset.")
        records = [prompt[-1]["problem"] for prompt in prompts]
        games = {record: Game.of(Solution(from_record(json.loads(record)))) for record in set(records)}
        self.episodes = [Dialogue(games[record], prompt=self.prompt) for record in records]
        tracks = [_Track(episode, trainer) for episode in self.episodes]
        with unwrap_model_for_generation(
            trainer.model_wrapped,
            trainer.accelerator,
            generation_kwargs=trainer.generation_kwargs,
            gradient_checkpointing_kwargs=trainer.args.gradient_checkpointing_kwargs,
        ) as model:
            while playing := [track for track in tracks if not track.episode.done]:
                config = deepcopy(trainer.generation_config)
                config.max_new_tokens = max(track.room for track in playing)
                rows = [track.prompt + track.completion for track in playing]
                replies = continue_all(model, rows, trainer.eos_token_ids, generation_config=config)
                for track, reply in zip(playing, replies, strict=True):
                    track.extend(reply)
        return {
            "prompt_ids": [track.prompt for track in tracks],
            "completion_ids": [track.completion for track in tracks],
            "env_mask": [track.by_model for track in tracks],
            "logprobs": None,  # only needed to correct for another engine's sampling
        }

    def score(self, log_metric: Any = None, **columns: Any) -> list[float | None]:
        """Each episode's ``score``. The batch's metrics go to the trainer's log."""
        if log_metric:
            metrics, _ = score_episodes(self.episodes)
            for name in ("answer_accuracy", "trajectory_completeness", "mean_queries"):
                log_metric(f"qraq/{name}", metrics[name])
        return [episode.score for episode in self.episodes]


class _Track:
    """An episode's tokens. They only grow, so that the model is trained on exactly what it sampled."""

    def __init__(self, episode: Dialogue, trainer: Any) -> None:
        self.episode, self._trainer, self._tokenizer = episode, trainer, trainer.processing_class
        self.prompt = self._encode(self._render(episode.messages))
        self.completion: list[int] = []
        self.by_model: list[int] = []

    @property
    def room(self) -> int:
        """``max_completion_length`` is for all the turns together."""
        return int(self._trainer.max_completion_length or 1 << 14) - len(self.completion)

    def extend(self, reply: list[int]) -> None:
        reply = reply[: self.room]
        ended = reply[-1] in self._trainer.eos_token_ids
        self._add(reply, by_model=1)
        message = self.episode.step(self._tokenizer.decode(reply[:-1] if ended else reply), not ended).message
        if self.episode.done:
            return
        turns = (("user", "?"), ("assistant", _MARK), ("user", message))
        between = self._render([{"role": role, "content": text} for role, text in turns]).partition(_MARK)[2]
        tokens = self._encode(between)
        tokens = tokens[1:] if tokens[0] in self._trainer.eos_token_ids else tokens
        if ended and len(tokens) < self.room:
            self._add(tokens, by_model=0)
        else:
            self.episode.give_up()

    def _add(self, tokens: list[int], by_model: int) -> None:
        self.completion += tokens
        self.by_model += [by_model] * len(tokens)

    def _render(self, messages: list[dict[str, str]]) -> str:
        fields = self._trainer.chat_template_kwargs
        return str(
            self._tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=True, **fields
            )
        )

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))
