"""A language model as an agent to evaluate, whether it is behind a server or local."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qraq.episodes.single import Game
from qraq.errors import QraqError, require
from qraq.llm.demos import with_shots
from qraq.llm.dialogue import Dialogue
from qraq.llm.endpoint import Endpoint
from qraq.llm.journal import Conversation, Journal, Tally
from qraq.llm.prompts import load_prompt
from qraq.llm.settings import Settings
from qraq.oracle.solution import Solution
from qraq.simulator.spec import DatasetSpec

if TYPE_CHECKING:
    from qraq.llm.local import LocalModel


def _weights_digest(folder: Path) -> str:
    """Tells apart the models that one folder has held."""
    digest = hashlib.sha256()
    for path in sorted(path for kind in ("safetensors", "bin", "jinja") for path in folder.glob(f"*.{kind}")):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


class LanguageModel:
    """``section`` is the config's ``llm``. Worked examples come from ``spec``. Nothing is contacted yet."""

    def __init__(self, section: Mapping[str, Any], spec: DatasetSpec, seed: int = 0) -> None:
        settings = Settings.from_config(section)
        self.name, self.samples = settings.model, settings.samples
        self._prompt = with_shots(load_prompt(settings.prompt), spec, settings.shots)
        # Everything that makes it another agent.
        self.identity = {
            "model": settings.model,
            "base_url": settings.base_url and settings.base_url.rstrip("/"),
            "prompt": self._prompt.name,
            "prompt_digest": self._prompt.digest,
            "shots": settings.shots,
            "samples": settings.samples,
            "request": dict(settings.request),
        }
        self._speaker: Endpoint | LocalModel
        if settings.base_url is None:
            from qraq.llm import local

            self._speaker = local.LocalModel(settings, seed)
            if Path(settings.model).is_dir():
                self.identity["weights"] = _weights_digest(Path(settings.model))
        else:
            self._speaker = Endpoint(settings)
        self._tally, self._older = Tally(), 0

    def play(self, solutions: Iterable[Solution], folder: Path) -> Iterator[Dialogue]:
        """Finished episodes in order, ``samples`` for each problem."""
        journal = Journal(folder / "replies.jsonl")
        self._tally, self._older = Tally(), journal.to_an_older_prompt
        conversations = (
            Conversation(Dialogue(game, prompt=self._prompt), number, sample, journal)
            for number, game in enumerate(map(Game.of, solutions))
            for sample in range(self.samples)
        )
        path = folder / "transcripts.jsonl"
        try:
            with (
                path.open("w", encoding="utf-8") as file,
                closing(self._speaker.converse(conversations)) as over,
            ):
                for each in over:
                    line = {
                        "id": each.dialogue.game.problem.id,
                        "sample": each.sample,
                        "messages": each.transcript,
                    }
                    file.write(json.dumps(line, ensure_ascii=False) + "\n")
                    self._tally.add(each)
                    yield each.dialogue
        except OSError as error:
            raise QraqError(f"{path}: could not be saved ({error.strerror}).") from None
        require(
            bool(self._tally.counts()["replies"]),
            "llm.model",
            "could reply to no prompt at all: each was too long for its context, or was refused. "
            "Lower llm.shots or llm.request.max_tokens, or use llm.prompt=short.",
        )

    def counts(self) -> dict[str, int | None]:
        """For ``metrics.json``, once ``play`` is over."""
        return self._tally.counts() | ({"replies_to_an_older_prompt": self._older} if self._older else {})
