"""Stand-ins for a language model: a scripted player, a server on loopback and a tiny random network."""

import json
import re
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import torch
import yaml

from qraq.episodes.metrics import score_episodes
from qraq.llm.player import LanguageModel
from qraq.oracle.solution import Solution
from qraq.paths import CONF
from qraq.simulator.records import problems
from qraq.simulator.spec import load_spec
from qraq.simulator.stream import ProblemStream

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}{{ '\\n' }}{{ m.content }}<|im_end|>{{ '\\n' }}"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant{{ '\\n' }}{% endif %}"
)


def erratic(messages):
    """Asks, repeats itself, babbles and guesses, depending on nothing but what it has been told."""
    told = [message["content"] for message in messages if message["role"] == "user"]
    story, luck = told[0].rpartition("\n\n")[2], zlib.crc32(json.dumps(told).encode())
    variables, rooms = re.findall(r"\$\w", story), re.findall(r"to the (\w+)", story)
    if luck % 7 == 0:
        return "Let me think."
    if luck % 7 < 4 and variables:
        return f"<think>Hmm.</think>**QUERY** {variables[luck // 7 % len(variables)]}"
    return f"So there. ANSWER {rooms[-1 - luck // 7 % 2]}"


def solutions(data, count):
    return [Solution(problem) for problem in problems(ProblemStream(load_spec(data), "test"), count)]


def language_model(data="loc", **settings):
    defaults = yaml.safe_load((CONF / "llm" / "default.yaml").read_text())
    return LanguageModel(defaults | settings, load_spec(data))


def scores(folder, count=6, data="loc", **settings):
    model = language_model(data, **settings)
    return score_episodes(model.play(solutions(data, count), folder), model.samples)[0] | model.counts()


def completion(content, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
    return 200, {"model": "small", "choices": [choice | {"index": 0}], "usage": usage}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.lock:
            self.server.requests.append(request)
            self.server.headers.append(self.headers)
            status, body = self.server.respond(request["messages"])
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(player):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.headers, server.lock = [], [], threading.Lock()
        server.respond = lambda messages: completion(player(messages))
        server.settings = {"base_url": f"http://127.0.0.1:{server.server_port}/v1", "model": "small"}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def save_tiny_model(folder, template=CHATML, context=4096):
    """Random weights, and a token for each byte."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    core = Tokenizer(models.BPE({byte: number for number, byte in enumerate(alphabet)}, []))
    core.pre_tokenizer, core.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=core, bos_token="<|im_start|>", eos_token="<|im_end|>", pad_token="<pad>"
    )
    tokenizer.chat_template = template
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        max_position_embeddings=context,
        eos_token_id=tokenizer.eos_token_id,
        **sizes,
    )
    LlamaForCausalLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def script_generation(monkeypatch, folder, player):
    """Make the tiny model say what a scripted player would, given the tokens that it is shown."""
    from transformers import AutoTokenizer, LlamaForCausalLM

    tokenizer = AutoTokenizer.from_pretrained(folder)

    def generate(model, input_ids, attention_mask, max_new_tokens=None, generation_config=None, **options):
        rows = []
        for tokens, mask in zip(input_ids, attention_mask, strict=True):
            text = tokenizer.decode(tokens[mask.bool()])
            turns = re.findall(r"<\|im_start\|>(\w+)\n(.*?)<\|im_end\|>\n", text, re.DOTALL)
            messages = [{"role": role, "content": content} for role, content in turns]
            assert text == tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
            reply = tokenizer.encode(player(messages) + "<|im_end|>")
            rows.append(torch.tensor(reply[: max_new_tokens or generation_config.max_new_tokens]))
        return torch.cat([input_ids, torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)], 1)

    monkeypatch.setattr(LlamaForCausalLM, "generate", generate)
