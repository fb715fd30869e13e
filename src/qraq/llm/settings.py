"""The ``llm`` section of an evaluation's config."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any
from urllib.parse import urlsplit

from qraq.errors import QraqError, require, unknown_choice

_LOWEST = {"shots": 0, "samples": 1, "concurrency": 1, "max_retries": 0}
# Fields of a request that would spoil the game or be ignored, and what to do instead.
_NOT_IN_A_REQUEST = {
    **dict.fromkeys(("messages", "prompt", "system", "input"), "use llm.prompt."),
    **dict.fromkeys(
        ("tools", "tool_choice", "functions", "function_call"), "moves are text, not tool calls."
    ),
    **dict.fromkeys(("stream", "stream_options"), "replies are read whole."),
    **dict.fromkeys(("extra_body", "extra_query", "extra_headers"), "give each field as +llm.request.FIELD."),
    "model": "use llm.model.",
    "n": "use llm.samples.",
    "timeout": "use llm.timeout.",
    "api_key": "use llm.key_variable.",
}


@dataclass(frozen=True)
class Settings:
    """conf/llm/default.yaml says what each field means."""

    model: str
    base_url: str | None
    key_variable: str | None
    concurrency: int
    timeout: float
    max_retries: int
    request: dict[str, Any]
    prompt: str
    shots: int
    samples: int
    device: str | None

    @classmethod
    def from_config(cls, section: Mapping[str, Any]) -> "Settings":
        names = [field.name for field in fields(cls)]
        if unknown := [name for name in section if name not in names]:
            raise unknown_choice("field of llm", unknown[0], names)
        require(len(section) == len(names), "llm", f"needs each of {', '.join(names)}.")
        return cls(**section)

    def __post_init__(self) -> None:
        require(self.model not in (None, ""), "llm.model", "must name the model.")
        require(
            isinstance(self.model, str),
            "llm.model",
            f"was read as {self.model!r}, which is no name. Quote it twice, as in llm.model=\"'3.10'\".",
        )
        for name, lowest in _LOWEST.items():
            value = getattr(self, name)
            require(
                type(value) is int and value >= lowest,
                f"llm.{name}",
                f"must be a whole number, at least {lowest}, not {value!r}.",
            )
        valid = type(self.timeout) in (int, float) and 0 < self.timeout < 1e6
        require(valid, "llm.timeout", f"must be a number of seconds, not {self.timeout!r}.")
        require(isinstance(self.request, Mapping), "llm.request", "takes fields, as in +llm.request.top_p=1.")
        for name, value in self.request.items():
            if name in _NOT_IN_A_REQUEST and (name, value) not in (("n", 1), ("stream", False)):
                raise QraqError(f"llm.request.{name}: cannot be set; {_NOT_IN_A_REQUEST[name]}")
        if self.base_url is None:
            require(self.key_variable is None, "llm.key_variable", "is for a server; give llm.base_url too.")
        else:
            self._check_server()

    def _check_server(self) -> None:
        try:
            url = urlsplit(str(self.base_url))
            valid = url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
        except ValueError:
            valid = False
        require(valid, "llm.base_url", "must name the endpoint, such as http://localhost:8000/v1.")
        require(
            not (url.username or url.password or url.query),
            "llm.base_url",
            "would be saved with the run, so it must hold no key; use llm.key_variable.",
        )
        require(self.device is None, "llm.device", "is for a local model; leave it or llm.base_url out.")
        # The value is not repeated, since it may be the key itself.
        named = self.key_variable is None or bool(os.environ.get(str(self.key_variable), "").strip())
        require(named, "llm.key_variable", "must be the name of an environment variable that is set.")
