"""The real client against a small server on loopback."""

import json
import re
from types import SimpleNamespace

import pytest

import qraq
from qraq import QraqError
from qraq.llm.endpoint import _keep_account_private, is_openai
from qraq.training.evaluate import assess
from tests.helpers import config_for, json_lines
from tests.llm.players import completion, erratic, language_model, scores

KEY = "sk-not-for-any-file"


def asks_everything(messages):
    story = messages[-1]["content"].rpartition("\n\n")[2]
    hidden = re.search(r"\$\w", story)
    return f"Let me see.\nQUERY {hidden[0]}" if hidden else f"ANSWER {qraq.solve(story)['answer']}"


def evaluation(server, folder, *overrides):
    endpoint = [f"llm.{name}={value}" for name, value in server.settings.items()]
    config = config_for(
        "agent=llm", "data=obj", "limit=10", "logger=none", *endpoint, *overrides, name="evaluate"
    )
    return assess(config | {"run_dir": str(folder)})


def test_a_model_that_asks_everything_scores_like_the_reference(server, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    server.respond = lambda messages: completion(asks_everything(messages))
    metrics = evaluation(server, tmp_path, "llm.key_variable=MY_KEY", "+llm.request.temperature=0")
    reference = metrics["reference"]["ask_everything"]
    assert {key: metrics[key] for key in reference} == reference
    assert (metrics["prompt_tokens"], metrics["unreadable_replies"]) == (10 * len(server.requests), 0)
    assert len(json_lines(tmp_path / "transcripts.jsonl")) == 10
    assert {request["temperature"] for request in server.requests} == {0}
    assert {headers["Authorization"] for headers in server.headers} == {f"Bearer {KEY}"}
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    with pytest.raises(QraqError, match="base_url"):
        evaluation(
            server,
            tmp_path,
            "resume=true",
            "+llm.request.temperature=0",
            "llm.base_url=" + server.settings["base_url"] + "b",
        )


@pytest.fixture
def account(monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", f"secret-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: secret-team\nAuthorization: Bearer secret-other")


def test_another_server_gets_nothing_of_an_openai_account(account, server, tmp_path):
    scores(tmp_path, **server.settings)
    assert server.headers
    assert not any("secret" in str(headers) for headers in server.headers)


def test_openai_itself_would_get_the_account_without_its_being_named(account):
    # Nothing is sent: this looks at the headers that the client has made ready.
    client = language_model(model="any", base_url="https://api.openai.com/v1")._speaker.client
    headers = {name.lower(): value for name, value in client.default_headers.items()}
    _keep_account_private(SimpleNamespace(url=client.base_url, headers=headers))
    assert headers["authorization"] == "Bearer secret-API_KEY"
    assert headers["openai-project"] == "secret-PROJECT_ID"


def test_only_openais_own_address_counts_as_openai():
    assert is_openai("https://eu.api.openai.com/v1")
    others = ("http://api.openai.com", "https://api.openai.com.example", "https://myapi.openai.com")
    assert not any(
        map(is_openai, (*others, "https://example.com/api.openai.com", "https://api.openai.com:8443"))
    )


def test_replies_count_the_same_in_any_dress(server, tmp_path_factory):
    plain = scores(tmp_path_factory.mktemp("plain"), **server.settings)
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "ANSWER moon"}]}
    for dress in (
        lambda text: completion([thought, {"type": "text", "text": text}]),
        lambda text: completion(text, "eos_token"),
        lambda text: completion(f"\ud800\n{text}", "repetition"),
    ):
        server.respond = lambda messages, dress=dress: dress(erratic(messages))
        assert scores(tmp_path_factory.mktemp("dressed"), **server.settings) == plain
    assert "Hmm" not in json.dumps(server.requests)


@pytest.mark.parametrize(
    ("content", "ending"), [(None, "stop"), ("<think>so", "stop"), ("ANSWER att", "length")]
)
def test_a_reply_with_no_move_uses_a_turn_and_is_never_sent_back_empty(content, ending, server, tmp_path):
    server.respond = lambda messages: completion(content, ending)
    metrics = scores(tmp_path, 2, **server.settings)
    turns = sum(len(record["truth"]) + 3 for record in qraq.generate("loc", 2, split="test"))
    assert (metrics["unreadable_replies"], metrics["endings"]["no_answer"]) == (turns, 2)
    assert metrics["replies_cut_short"] == (turns if ending == "length" else 0)
    assert all(message["content"] for request in server.requests for message in request["messages"])


@pytest.mark.parametrize(
    ("status", "error", "count"),
    [
        (400, {"message": "This model's maximum context length is 512 tokens."}, "context_too_long"),
        (500, "the request exceeds the available context size", "context_too_long"),
        (200, {"message": "prompt is too long: 600 tokens > 512 maximum"}, "context_too_long"),
        (400, {"message": "Please reduce the length of the messages."}, "context_too_long"),
        (400, {"code": "content_filter"}, "prompts_refused"),
    ],
)
def test_a_dialogue_that_cannot_go_on_counts_as_wrong(status, error, count, server, tmp_path):
    server.respond = lambda messages: (
        (status, {"error": error})
        if messages[0] == server.requests[0]["messages"][0]
        else completion(asks_everything(messages))
    )
    metrics = scores(tmp_path, 4, **server.settings)
    assert (metrics["answer_accuracy"], metrics[count], metrics["endings"]["no_answer"]) == (0.75, 1, 1)


def test_a_model_that_can_read_no_prompt_gets_no_score(server, tmp_path):
    server.respond = lambda messages: (400, {"error": {"code": "context_length_exceeded"}})
    with pytest.raises(QraqError, match="no prompt at all"):
        scores(tmp_path, **server.settings)


def test_an_error_under_status_200_is_retried_and_then_quoted(server, tmp_path):
    server.respond = lambda messages: (200, {"error": {"message": "upstream is busy"}})
    with pytest.raises(QraqError, match="upstream is busy"):
        scores(tmp_path, 1, max_retries=2, **server.settings)
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "fault",
    [
        (401, {"error": f"bad key {KEY}"}),
        (200, {"choices": []}),
        (200, b"<html>"),
        completion("ANSWER hall", "error"),
    ],
)
def test_a_failure_is_not_scored_and_resuming_pays_for_nothing_twice(fault, server, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    served, settings = [], server.settings | {"key_variable": "MY_KEY", "concurrency": 3}

    def serve(messages):
        served.append(json.dumps(messages))
        return completion(asks_everything(messages))

    server.respond = lambda messages: fault if len(served) >= 7 else serve(messages)
    with pytest.raises(QraqError, match="resume=true") as error:
        scores(tmp_path, **settings)
    assert KEY not in str(error.value)
    with (tmp_path / "replies.jsonl").open("a") as journal:
        journal.write('{"problem": 5, "tu')
    server.respond = serve
    metrics = scores(tmp_path, **settings)
    assert metrics["answer_accuracy"] == 1
    assert len(served) == len(set(served)) == metrics["replies"]


def test_replies_saved_by_the_first_release_are_used(server, tmp_path):
    answer = next(qraq.generate("loc", 1, split="test"))["answer"]
    old = {"problem": 0, "turn": 0, "text": f"ANSWER {answer}", "cut_short": False}
    (tmp_path / "replies.jsonl").write_text(
        json.dumps(old | {"prompt_tokens": 9, "completion_tokens": None}) + "\n"
    )
    metrics = scores(tmp_path, 1, **server.settings)
    assert (metrics["answer_accuracy"], metrics["replies_to_an_older_prompt"], server.requests) == (1, 1, [])


def test_identical_samples_do_not_narrow_the_interval(server, tmp_path_factory):
    one, three = (scores(tmp_path_factory.mktemp("run"), 8, samples=n, **server.settings) for n in (1, 3))
    assert (three["problems"], three["replies"]) == (8, 3 * one["replies"])
    assert three["intervals"]["answer_accuracy"] == pytest.approx(one["intervals"]["answer_accuracy"])


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"base_url": f"http://me:{KEY}@127.0.0.1/v1"}, "must hold no key"),
        ({"base_url": "http://127.0.0.1:port"}, "must name the endpoint"),
        ({"key_variable": KEY}, "that is set"),
        ({"model": 3.1}, "Quote it"),
        ({"request": {"messages": []}}, "use llm.prompt"),
        ({"request": {"tools": []}}, "not tool calls"),
        ({"request": {"n": 4}}, "use llm.samples"),
        ({"temperature": 0}, "no field of llm"),
        ({"shots": -1}, "at least 0"),
        ({"device": "cpu"}, "for a local model"),
    ],
)
def test_settings_that_would_leak_or_mislead_are_refused(settings, fault, server):
    with pytest.raises(QraqError, match=fault) as error:
        language_model(**server.settings | settings)
    assert KEY not in str(error.value)
