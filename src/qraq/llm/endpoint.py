"""Playing problems with a language model behind an OpenAI-compatible endpoint."""

import json
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from rich.console import Console
from rich.progress import track

from qraq.episodes.evaluation import Trajectory, as_json_lines
from qraq.episodes.metrics import summarise
from qraq.episodes.rules import Rewards
from qraq.episodes.single import Game
from qraq.errors import QraqError, require
from qraq.llm.dialogue import Dialogue
from qraq.oracle.solution import Solution
from qraq.saving import save

Message = dict[str, str]
Reply = dict[str, Any]
_COUNTS = ("prompt_tokens", "completion_tokens")


@dataclass(frozen=True)
class Endpoint:
    """The fields under ``llm`` in conf/evaluate.yaml."""

    base_url: str | None
    model: str | None
    key_variable: str
    concurrency: int
    timeout: float
    max_retries: int
    request: dict[str, Any]

    def __post_init__(self) -> None:
        url = urlsplit(str(self.base_url))
        require(
            url.scheme in ("http", "https") and bool(url.hostname),
            "llm.base_url",
            "must name the endpoint, such as http://localhost:8000/v1.",
        )
        require(
            not (url.username or url.password or url.query),
            "llm.base_url",
            "would be saved with the run, so it must hold no key; use llm.key_variable.",
        )
        require(bool(self.model), "llm.model", "must name the model.")
        require(self.concurrency >= 1, "llm.concurrency", "must be at least 1.")
        named = self.key_variable == "OPENAI_API_KEY" or self.key_variable in os.environ
        require(named, "llm.key_variable", "must be the name of an environment variable that is set.")


class _Journal:
    """Every reply, written down as it arrives, so that a resumed evaluation asks for none twice."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        # A kill can cut the last line short; that one reply is asked for again.
        whole = path.read_bytes().rpartition(b"\n")[0].splitlines() if path.exists() else []
        try:
            self.replies = {(reply["problem"], reply["turn"]): reply for reply in map(json.loads, whole)}
        except (ValueError, KeyError, TypeError):
            raise QraqError(f"{path}: is damaged.") from None
        save(path, b"".join(line + b"\n" for line in whole))

    def add(self, reply: Reply) -> None:
        with self._lock, self._path.open("a") as file:
            file.write(json.dumps(reply) + "\n")
            self.replies[reply["problem"], reply["turn"]] = reply


class LanguageModel:
    def __init__(self, endpoint: Endpoint) -> None:
        try:
            import openai
        except ImportError:
            raise QraqError('agent=llm needs the llm extra: pip install ".[llm]"') from None
        self.endpoint, self._key = endpoint, os.environ.get(endpoint.key_variable, "").strip()
        self._client = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=self._key or "none",  # the client insists on one, and local servers ignore it
            timeout=endpoint.timeout,
            max_retries=endpoint.max_retries,
        )
        self._stopping = threading.Event()

    def _without_key(self, text: str) -> str:
        # Placeholders such as "x" or "EMPTY" are no secret, and may well be part of a reply.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

    def _complete(self, messages: Any) -> Reply:
        try:
            response = self._client.chat.completions.create(
                model=str(self.endpoint.model), messages=messages, extra_body=self.endpoint.request
            )
            choice = response.choices[0]
            if choice.finish_reason not in ("stop", "length", "content_filter", "tool_calls", "eos", None):
                raise ValueError(f"the reply ended with {choice.finish_reason!r}")
            text = self._without_key(choice.message.content or "")
        except Exception as error:  # the client passes on whatever a malformed response provokes
            reason = " ".join(self._without_key(f"{type(error).__name__}: {error}").split())[:300]
            raise QraqError(
                f"{self.endpoint.base_url} gave no reply ({reason}). Nothing was scored; "
                "the replies so far are kept, and resume=true continues from them."
            ) from None
        counts = {name: getattr(response.usage, name, None) for name in _COUNTS}
        return {"text": text, "cut_short": choice.finish_reason == "length", **counts}

    def _converse(self, number: int, solution: Solution, journal: _Journal) -> tuple[Dialogue, list[Message]]:
        dialogue = Dialogue(Game.of(solution), Rewards())
        messages = [{"role": "user", "content": dialogue.prompt}]
        while not (dialogue.done or self._stopping.is_set()):
            turn = len(messages) // 2
            if (number, turn) not in journal.replies:
                journal.add({"problem": number, "turn": turn, **self._complete(messages)})
            text = journal.replies[number, turn]["text"]
            messages += [
                {"role": "assistant", "content": text},
                {"role": "user", "content": dialogue.step(text).message},
            ]
        return dialogue, messages

    def evaluate(
        self, solutions: Sequence[Solution], folder: Path
    ) -> tuple[dict[str, Any], list[Trajectory]]:
        journal, console = _Journal(folder / "replies.jsonl"), Console(stderr=True)
        with ThreadPoolExecutor(self.endpoint.concurrency) as pool:
            try:
                futures = [
                    pool.submit(self._converse, *numbered, journal) for numbered in enumerate(solutions)
                ]
                for future in track(
                    as_completed(futures),
                    "Playing",
                    len(futures),
                    console=console,
                    disable=not console.is_terminal,
                ):
                    future.result()
            finally:
                self._stopping.set()  # requests under way are paid for, so they finish and are kept
        dialogues, transcripts = zip(*(future.result() for future in futures), strict=True)
        lines = [
            {"id": d.game.problem.id, "messages": m} for d, m in zip(dialogues, transcripts, strict=True)
        ]
        save(folder / "transcripts.jsonl", as_json_lines(lines))
        replies = list(journal.replies.values())
        metrics = summarise(dialogue.outcome for dialogue in dialogues) | {
            "replies": len(replies),
            "unreadable_replies": sum(dialogue.unreadable for dialogue in dialogues),
            "replies_cut_short": sum(reply["cut_short"] for reply in replies),
        }
        for name in _COUNTS:
            counts = [reply[name] for reply in replies]
            metrics[name] = None if None in counts else sum(counts)
        return metrics, [dialogue.trajectory for dialogue in dialogues]
