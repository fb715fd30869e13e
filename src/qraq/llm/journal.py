"""Every reply, written down as it arrives, so that a resumed evaluation asks for none twice."""

import json
import threading
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from qraq.errors import QraqError
from qraq.llm.dialogue import Dialogue
from qraq.llm.prompts import Message
from qraq.saving import save

# Why a model may be unable to go on with one dialogue.
TOO_LONG, REFUSED = "context_too_long", "prompts_refused"
_TOKENS = ("prompt_tokens", "completion_tokens")


class Reply(NamedTuple):
    text: str
    cut_short: bool = False
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Journal:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self.saved: dict[tuple[int, int, int], Reply] = {}
        self.to_an_older_prompt = 0
        # A kill can cut the last line short; that one reply is asked for again.
        whole = path.read_bytes().rpartition(b"\n")[0].splitlines() if path.exists() else []
        for number, line in enumerate(whole, 1):
            try:
                entry = json.loads(line)
                reply = Reply(text_of(entry["text"]), *(entry[name] for name in Reply._fields[1:]))
                self.saved[entry["problem"], entry.get("sample", 0), entry["turn"]] = reply
            except (ValueError, KeyError, TypeError):
                raise QraqError(f"{path}:{number}: is damaged.") from None
            self.to_an_older_prompt += "sample" not in entry  # 0.2.0 had no samples, and another prompt
        save(path, b"".join(line + b"\n" for line in whole))

    def add(self, problem: int, sample: int, turn: int, reply: Reply) -> None:
        line = json.dumps({"problem": problem, "sample": sample, "turn": turn, **reply._asdict()})
        try:
            with self._lock, self._path.open("a") as file:
                file.write(line + "\n")
        except OSError as error:
            raise QraqError(f"{self._path}: could not be added to ({error.strerror}).") from None


def text_of(content: Any) -> str:
    """A message's content, which may be missing or a list of parts, as text that can be sent back."""
    if isinstance(content, list | dict):
        parts = content if isinstance(content, list) else [content]
        texts = ("text", "output_text")
        content = "".join(
            part if isinstance(part, str) else part["text"] if part["type"] in texts else "" for part in parts
        )
    return ("" if content is None else "" + content).encode(errors="replace").decode()


class Conversation:
    """A dialogue that waits for a model's replies, once it has used up those in the journal."""

    def __init__(self, dialogue: Dialogue, problem: int, sample: int, journal: Journal) -> None:
        self.dialogue, self.problem, self.sample, self._journal = dialogue, problem, sample, journal
        self.transcript: list[Message] = list(dialogue.messages)  # with each reply as it came
        self.replies: list[Reply] = []
        self.abandoned: str | None = None
        while not dialogue.done and (saved := journal.saved.pop((problem, sample, len(self.replies)), None)):
            self._play(saved)

    def take(self, reply: Reply | str) -> None:
        """A reply, or the reason that there can be none. Finding that out is free, so it is not saved."""
        if isinstance(reply, str):
            self.abandoned = reply
            self.dialogue.give_up()
        else:
            self._journal.add(self.problem, self.sample, len(self.replies), reply)
            self._play(reply)

    def _play(self, reply: Reply) -> None:
        self.replies.append(reply)
        self.dialogue.step(reply.text, reply.cut_short)
        self.transcript += [{"role": "assistant", "content": reply.text}, self.dialogue.messages[-1]]


class Tally:
    """The counts that an evaluation adds to ``metrics.json``."""

    def __init__(self) -> None:
        self._sums: Counter[str] = Counter()
        self._unreported: set[str] = set()

    def add(self, conversation: Conversation) -> None:
        self._sums["unreadable_replies"] += conversation.dialogue.unreadable
        if conversation.abandoned:
            self._sums[conversation.abandoned] += 1
        for reply in conversation.replies:
            self._sums.update(replies=1, replies_cut_short=int(reply.cut_short))
            for name in _TOKENS:
                if (count := getattr(reply, name)) is None:
                    self._unreported.add(name)
                self._sums[name] += count or 0

    def counts(self) -> dict[str, int | None]:
        names = ("replies", "unreadable_replies", "replies_cut_short", TOO_LONG, REFUSED, *_TOKENS)
        return {name: None if name in self._unreported else self._sums[name] for name in names}
