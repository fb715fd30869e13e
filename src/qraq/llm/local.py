"""A Hugging Face model in this process, which plays many dialogues in each batch."""

from collections.abc import Collection, Generator, Iterable
from importlib.util import find_spec
from itertools import islice
from typing import Any

import torch

from qraq.errors import QraqError, require, unknown_choice
from qraq.llm.journal import TOO_LONG, Conversation, Reply
from qraq.llm.settings import Settings
from qraq.simulator.stream import derive_seed

_REQUEST_FIELDS = (
    "max_tokens",
    "temperature",
    "top_p",
    "top_k",
    "repetition_penalty",
    "chat_template_kwargs",
)
_MAX_TOKENS = 1024
_BATCHES_SORTED = 16  # dialogues of one length waste the least padding
_NEXT_TURN = "\nUser:"
_PLAIN_CHAT = (
    "{% for message in messages %}{{ message.role | capitalize }}: {{ message.content }}{{ '\\n' }}"
    "{% endfor %}{% if add_generation_prompt %}Assistant:{% endif %}"
)


def continue_all(model: Any, rows: list[list[int]], ends: Collection[int], **options: Any) -> list[list[int]]:
    """What the model adds to each row of tokens, up to and including one of the ``ends``."""

    def padded(rows: list[list[int]]) -> torch.Tensor:
        tensors = [torch.tensor(row, device=model.device) for row in rows]
        return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_side="left")

    tokens, mask = padded(rows), padded([[1] * len(row) for row in rows])
    with torch.no_grad():
        added = model.generate(input_ids=tokens, attention_mask=mask, **options)[
            :, tokens.shape[1] :
        ].tolist()
    return [row[: next((i for i, token in enumerate(row, 1) if token in ends), None)] for row in added]


class LocalModel:
    def __init__(self, settings: Settings, seed: int) -> None:
        if find_spec("transformers") is None:
            raise QraqError('With no llm.base_url, agent=llm needs the hf extra: pip install ".[hf]"')
        self.settings, self.seed = settings, seed
        for name, value in settings.request.items():
            if name not in _REQUEST_FIELDS:
                raise unknown_choice("field of llm.request for a local model", name, _REQUEST_FIELDS)
            if name == "chat_template_kwargs":
                require(isinstance(value, dict), f"llm.request.{name}", "takes fields of its own.")
            else:
                kinds = (int,) if name in ("max_tokens", "top_k") else (int, float)
                valid = type(value) in kinds and (
                    value > 0 or (value == 0 and name in ("temperature", "top_k"))
                )
                require(
                    valid and (name != "top_p" or value <= 1), f"llm.request.{name}", f"cannot be {value!r}."
                )
        request = dict(settings.request)
        self._template_fields = request.pop("chat_template_kwargs", {})
        self._max_tokens = request.pop("max_tokens", _MAX_TOKENS)
        temperature = request.pop("temperature", 1 if settings.samples > 1 else 0)
        if temperature:
            self._decoding = {"do_sample": True, "temperature": float(temperature), "top_k": 0} | request
        else:
            ignored = [f"llm.request.{name}" for name in request if name != "repetition_penalty"]
            ignored += ["llm.samples"] * (settings.samples > 1)
            require(not ignored, " and ".join(ignored), "needs a llm.request.temperature above 0.")
            self._decoding = {"do_sample": False} | request
        if "repetition_penalty" in request:
            self._decoding["repetition_penalty"] = float(request["repetition_penalty"])

    def converse(self, conversations: Iterable[Conversation]) -> Generator[Conversation, None, None]:
        """Each conversation once it is over, in order."""
        self._load()
        size, conversations = self.settings.concurrency, iter(conversations)
        while group := list(islice(conversations, size * _BATCHES_SORTED)):
            while waiting := [(self._tokens(each), each) for each in group if not each.dialogue.done]:
                waiting.sort(key=lambda pair: len(pair[0]))
                while waiting and len(waiting[-1][0]) >= self._context:
                    waiting.pop()[1].take(TOO_LONG)
                for first in range(0, len(waiting), size):
                    self._take_turn(waiting[first : first + size])
            yield from group

    def _load(self) -> None:
        from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig

        name = self.settings.model
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._model: Any = AutoModelForCausalLM.from_pretrained(name, trust_remote_code=False)
        except Exception as error:  # each file format and each step of a download has errors of its own
            raise QraqError(
                f"llm.model: {name} cannot be loaded as a Hugging Face language model "
                f"({str(error).strip().partition(chr(10))[0][:300]}). For a server, give llm.base_url."
            ) from None
        device = self.settings.device or torch.accelerator.current_accelerator(check_available=True) or "cpu"
        try:
            self._model.to(device)
        except (RuntimeError, AssertionError, TypeError, ImportError) as error:
            raise QraqError(f"llm.device: cannot use {device} ({error}).") from None
        own = self._model.generation_config.eos_token_id
        ends = [self._tokenizer.eos_token_id, *(own if isinstance(own, list) else [own])]
        self._ends = [token for token in ends if token is not None]
        require(bool(self._ends), "llm.model", f"{name} has no token that ends a reply.")
        # The model's own defaults for sampling would change the result without appearing in the config.
        self._model.generation_config = GenerationConfig(eos_token_id=self._ends, pad_token_id=self._ends[0])
        self._context = (
            getattr(self._model.config.get_text_config(), "max_position_embeddings", None) or 1 << 30
        )
        self._is_plain = self._tokenizer.chat_template is None
        if self._is_plain:
            self._tokenizer.chat_template = _PLAIN_CHAT
            self._decoding |= {"stop_strings": _NEXT_TURN, "tokenizer": self._tokenizer}

    def _tokens(self, conversation: Conversation) -> list[int]:
        tokens: list[int] = self._tokenizer.apply_chat_template(
            conversation.dialogue.messages,
            add_generation_prompt=True,
            return_dict=False,
            **self._template_fields,
        )
        return tokens

    def _take_turn(self, batch: list[tuple[list[int], Conversation]]) -> None:
        rows, first = [tokens for tokens, _ in batch], batch[0][1]
        allowances = [min(self._max_tokens, self._context - len(row)) for row in rows]
        torch.manual_seed(derive_seed(self.seed, first.problem, first.sample, len(first.replies)))
        added = continue_all(self._model, rows, self._ends, max_new_tokens=min(allowances), **self._decoding)
        for (row, conversation), tokens, allowance in zip(batch, added, allowances, strict=True):
            ended = tokens[-1] in self._ends
            text = self._tokenizer.decode(tokens[:-1] if ended else tokens)
            if self._is_plain and _NEXT_TURN in text:
                text, ended = text.partition(_NEXT_TURN)[0], True
            # One that only a longer neighbour left no room for is tried again in the next round.
            if ended or len(tokens) == allowance:
                conversation.take(Reply(text, not ended, len(row), len(tokens)))
