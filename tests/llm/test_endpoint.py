"""The real client against a small server on loopback."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import qraq
from qraq import QraqError
from qraq.training.evaluate import assess
from tests.helpers import config_for, json_lines

KEY = "sk-not-for-any-file"


def asks_everything(messages):
    story = messages[-1]["content"].rpartition("\n\n")[2]
    hidden = re.search(r"\$\w", story)
    return f"Let me see.\nQUERY {hidden[0]}" if hidden else f"ANSWER {qraq.solve(story)['answer']}"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        with self.server.lock:
            status, body = self.server.fault(len(self.server.served)) or (200, None)
            if body is None:
                self.server.served.append((json.dumps(messages), self.headers["Authorization"]))
                choice = {
                    "message": {"role": "assistant", "content": self.server.model(messages)},
                    "finish_reason": "stop",
                }
                body = {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 2}}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.served, server.lock, server.model, server.fault = (
            [],
            threading.Lock(),
            asks_everything,
            lambda served: None,
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def evaluation(server, folder, *overrides):
    endpoint = [
        f"llm.base_url=http://127.0.0.1:{server.server_port}/v1",
        "llm.model=small",
        "llm.concurrency=4",
    ]
    config = config_for(
        "agent=llm", "data=obj", "limit=20", "logger=none", *endpoint, *overrides, name="evaluate"
    )
    return assess(config | {"run_dir": str(folder)})


def test_a_model_that_asks_everything_scores_like_the_reference(server, tmp_path):
    metrics = evaluation(server, tmp_path, "logger=wandb")
    reference = metrics["reference"]["ask_everything"]
    assert {key: metrics[key] for key in reference} == reference
    assert (metrics["prompt_tokens"], metrics["unreadable_replies"]) == (10 * len(server.served), 0)
    assert len(json_lines(tmp_path / "transcripts.jsonl")) == 20
    assert {header for _, header in server.served} == {f"Bearer {KEY}"}
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize("reply", ["Either the hall or the attic.", None])
def test_unreadable_replies_are_counted_and_end_with_null(reply, server, tmp_path):
    server.model = lambda messages: reply
    metrics = evaluation(server, tmp_path)
    assert (metrics["answer_accuracy"], metrics["query_accuracy"]) == (0, None)
    assert metrics["unreadable_replies"] == sum(
        len(r["truth"]) + 3 for r in qraq.generate("obj", 20, split="test")
    )
    assert {line["answer"] for line in json_lines(tmp_path / "trajectories.jsonl")} == {None}


@pytest.mark.parametrize(
    "fault", [(500, {"error": "down"}), (401, {"error": f"bad key {KEY}"}), (200, {"choices": []})]
)
def test_a_failure_is_not_scored_and_resuming_pays_for_nothing_twice(fault, server, tmp_path):
    server.fault = lambda served: fault if served >= 15 else None
    with pytest.raises(QraqError, match="resume=true") as error:
        evaluation(server, tmp_path)
    assert KEY not in str(error.value)
    assert not (tmp_path / "metrics.json").exists()
    with (tmp_path / "replies.jsonl").open("a") as journal:
        journal.write('{"problem": 19, "tu')
    server.fault = lambda served: None
    metrics = evaluation(server, tmp_path, "resume=true")
    assert metrics["answer_accuracy"] == 1
    assert len(server.served) == len(set(server.served)) == metrics["replies"]


def test_a_key_in_the_address_is_refused(server, tmp_path):
    with pytest.raises(QraqError, match="must hold no key"):
        evaluation(
            server, tmp_path / "run", f"llm.base_url='http://me:{KEY}@127.0.0.1:{server.server_port}/v1'"
        )
    assert not (tmp_path / "run").exists()
