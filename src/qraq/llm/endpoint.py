"""A language model behind an OpenAI-compatible endpoint."""

import json
import os
import re
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

from qraq.errors import QraqError, require
from qraq.llm.journal import REFUSED, TOO_LONG, Conversation, Reply, text_of
from qraq.llm.prompts import Message
from qraq.llm.settings import Settings

_CUT_SHORT = ("length", "max_tokens", "model_length", "max_output_tokens", "content_filter")
_FAILED = re.compile("error|abort|cancel|insufficient_system_resource")
# No status or code is common to all servers, so these go by the wording.
_DEAD_ENDS = {
    TOO_LONG: re.compile(
        r"context.?(?:length|window|size|limit|overflow)|max_model_len|maximum model length|too many tokens"
        r"|token limit|sequence length|reduce the length"
        r"|(?:prompt|input|context|message|conversation|request)s?\b.{0,40}too (?:long|large)"
        r"|(?:input|prompt).{0,40}(?:exceeds|must have less than|tokens.{0,40}must be <=)",
        re.IGNORECASE,
    ),
    REFUSED: re.compile("content_filter|content_policy_violation|invalid_prompt"),
}
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "user-agent", "authorization", "cookie"}
_AHEAD = 32  # dialogues for each worker that may finish before an earlier, slower one


def is_openai(url: str) -> bool:
    parts = urlsplit(url)
    on_its_host = f".{parts.hostname}".endswith(".api.openai.com")
    return parts.scheme == "https" and on_its_host and parts.port in (None, 443)


def _keep_account_private(request: Any) -> None:
    """The client makes headers of the OPENAI_ variables in the environment, which are for OpenAI alone."""
    if not is_openai(str(request.url)):
        for name in list(request.headers):
            if name not in _PLAIN_HEADERS and not name.startswith("content-"):
                del request.headers[name]


def _reply_in(body: Any) -> Reply:
    choice = body["choices"][0]
    ending = str(choice.get("finish_reason")).lower()
    if body.get("error") or choice.get("error") or _FAILED.search(ending):
        raise ValueError(ending)
    usage = body["usage"] if isinstance(body.get("usage"), dict) else {}
    counts = (usage.get(name) for name in ("prompt_tokens", "completion_tokens"))
    prompt, completion = (count if type(count) is int else None for count in counts)
    return Reply(text_of(choice["message"].get("content")), ending in _CUT_SHORT, prompt, completion)


def _fail_if_no_reply(response: Any) -> None:
    """Some gateways send a failure with status 200. Under another status, the client retries it."""
    if response.is_success:
        try:
            _reply_in(json.loads(response.read()))
        except (ValueError, LookupError, TypeError, AttributeError):
            response.status_code = 502


class Endpoint:
    def __init__(self, settings: Settings) -> None:
        try:
            import openai
        except ImportError:
            raise QraqError('llm.base_url needs the llm extra: pip install ".[llm]"') from None
        self.settings, self._openai, url = settings, openai, str(settings.base_url)
        variable = settings.key_variable or ("OPENAI_API_KEY" if is_openai(url) else None)
        self._key = os.environ.get(variable, "").strip() if variable else ""
        require(self._key.isascii() and self._key.isprintable(), str(variable), "does not hold a key.")
        key = self._key or "none"  # the client insists on one, and servers that need none ignore it
        self.client = openai.OpenAI(
            base_url=url,
            api_key=key,
            default_headers={"Authorization": f"Bearer {key}"},  # or OPENAI_CUSTOM_HEADERS could set it
            timeout=settings.timeout,
            max_retries=settings.max_retries,
            http_client=openai.DefaultHttpxClient(
                event_hooks={"request": [_keep_account_private], "response": [_fail_if_no_reply]}
            ),
        )

    def converse(self, conversations: Iterable[Conversation]) -> Generator[Conversation, None, None]:
        """Each conversation once it is over, in order."""
        stopping, failures = threading.Event(), list[Exception]()

        def finish(conversation: Conversation) -> Conversation:
            try:
                while not (conversation.dialogue.done or stopping.is_set()):
                    conversation.take(self._ask(conversation.dialogue.messages))
            except Exception as error:
                failures.append(error)
                stopping.set()
            return conversation

        def oldest() -> Conversation:
            conversation = under_way.popleft().result()
            if failures:
                raise failures[0]
            return conversation

        under_way: deque[Future[Conversation]] = deque()
        with ThreadPoolExecutor(self.settings.concurrency) as pool:
            try:
                for conversation in conversations:
                    under_way.append(pool.submit(finish, conversation))
                    if len(under_way) > _AHEAD * self.settings.concurrency:
                        yield oldest()
                while under_way:
                    yield oldest()
            finally:
                stopping.set()  # requests under way are paid for, so they finish and are kept

    def _ask(self, messages: list[Message]) -> Reply | str:
        request = {"model": self.settings.model, "messages": messages, **self.settings.request}
        try:
            response = self.client.post("/chat/completions", body=request, cast_to=bytes)
        except self._openai.APIStatusError as error:
            status, said = error.status_code, error.response.text
            for reason, wording in _DEAD_ENDS.items():
                if status == 413 or (status not in (401, 404, 429) and wording.search(said)):
                    return reason
            keyless = status in (401, 403) and not self._key
            advice = " No key was sent: llm.key_variable=NAME names the variable that holds one." * keyless
            raise self._failure(said if status == 502 and said else f"{status}: {said}", advice) from None
        except self._openai.OpenAIError as error:
            raise self._failure(f"{error} {error.__cause__ or ''}") from None
        reply = _reply_in(json.loads(response))
        return reply._replace(text=self._without_key(reply.text))

    def _failure(self, reason: str, advice: str = "") -> QraqError:
        reason = " ".join(self._without_key(reason).split())[:400]
        return QraqError(
            f"{self.settings.base_url} gave no reply ({reason}).{advice} Nothing was scored; "
            "the replies so far are kept, and resume=true continues from them."
        )

    def _without_key(self, text: str) -> str:
        # Placeholders such as "x" or "EMPTY" are no secret, and may well be part of a reply.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text
