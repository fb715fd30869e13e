"""TRL and Inspect, and that every route gives one player the same score."""

import json
from itertools import islice

import pytest
import torch

import qraq
from qraq.episodes.metrics import score_episodes
from qraq.llm.demos import dialogues, preference_pairs
from qraq.llm.grpo import Environment
from qraq.llm.prompts import SHORT
from qraq.simulator.spec import load_spec
from tests.llm.players import erratic, scores, script_generation

QUIET = {"use_cpu": True, "bf16": False, "report_to": "none", "save_strategy": "no", "disable_tqdm": True}


@pytest.fixture(autouse=True)
def private(monkeypatch, tmp_path):
    monkeypatch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)


def grpo_trainer(model, folder, environment, problems, **settings):
    from trl import GRPOConfig, GRPOTrainer

    return GRPOTrainer(
        model,
        args=GRPOConfig(str(folder), **QUIET | {"max_completion_length": 4000} | settings),
        train_dataset=environment.dataset(problems),
        rollout_func=environment.rollout,
        reward_funcs=environment.score,
    )


def through_inspect(folder, player, stop_reason="stop", **options):
    from inspect_ai import eval as inspect_eval
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from qraq.llm.inspect_task import ask

    def reply(messages, *_):
        text = player([{"role": message.role, "content": message.text} for message in messages])
        output = ModelOutput.from_content("mockllm", text, stop_reason)
        output.usage = ModelUsage()  # or Inspect fetches a tokenizer to count with
        return output

    task, model = (
        ask("loc", fields={"test_size": 12}),
        get_model("mockllm/model", custom_outputs=reply, memoize=False),
    )
    (log,) = inspect_eval(task, model, log_dir=str(folder), display="none", **options)
    assert log.status == "success", log.error
    return {name: metric.value for name, metric in log.results.scores[0].metrics.items()}


def test_one_player_gets_the_same_metrics_by_every_route(server, tiny_model, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp
    served = scores(folder("served"), 12, samples=2, **server.settings)
    assert 0 < served["efficiency"] < served["answer_accuracy"] < 1
    assert served["unreadable_replies"]

    inspected = through_inspect(folder("inspect"), erratic, epochs=2)
    bounds = {
        f"{name}_{end}": pair[i]
        for name, pair in served["intervals"].items()
        for i, end in enumerate(("low", "high"))
    }
    assert inspected == pytest.approx({name: (served | bounds)[name] for name in inspected}, abs=1e-12)
    assert {"efficiency", "trajectory_completeness", "query_accuracy_low"} < set(inspected)

    script_generation(monkeypatch, tiny_model, erratic)
    local = scores(folder("local"), 12, samples=2, model=tiny_model)
    environment = Environment()
    trainer = grpo_trainer(tiny_model, folder("trl"), environment, qraq.generate("loc", 12, split="test"))
    environment.rollout([row["prompt"] for row in trainer.train_dataset for _ in range(2)], trainer)
    trained, _ = score_episodes(environment.episodes, 2)
    assert trained == {name: served[name] for name in trained} == {name: local[name] for name in trained}
    assert sum(environment.score()) / 24 == pytest.approx(served["efficiency"])


def test_in_inspect_a_sample_that_cannot_go_on_counts_as_wrong(tmp_path):
    full = through_inspect(tmp_path, erratic, "model_length", limit=2)
    assert (full["answer_accuracy"], full["context_too_long"]) == (0, 2)
    limited = through_inspect(tmp_path, lambda messages: "Hmm.", limit=2, message_limit=3)
    assert (limited["answer_accuracy"], limited["unreadable_replies"]) == (0, 2)


def changes_weights(trainer):
    before = trainer.model.lm_head.weight.detach().clone()
    trainer.train()
    return not torch.equal(before, trainer.model.lm_head.weight)


def test_grpo_learns_from_the_models_own_tokens(tiny_model, tmp_path, monkeypatch):
    problem = next(record for record in qraq.generate("loc", 50) if record["depth"] == 1)
    query, answer = f"QUERY {problem['relevant'][0]}", f"ANSWER {problem['answer']}"
    openings = iter([query, answer] * 2)
    script_generation(monkeypatch, tiny_model, lambda messages: answer if messages[1:] else next(openings))
    environment = Environment("short")
    sizes = {"num_generations": 2, "per_device_train_batch_size": 2, "max_steps": 1}
    trainer = grpo_trainer(tiny_model, tmp_path, environment, [problem], **sizes)
    assert changes_weights(trainer)
    assert environment.score() == [1, 0]  # the second was right, but by luck

    rollout, decode = (
        environment.rollout(list(trainer.train_dataset["prompt"]), trainer),
        trainer.processing_class.decode,
    )
    own = [
        token
        for token, mine in zip(rollout["completion_ids"][0], rollout["env_mask"][0], strict=True)
        if mine
    ]
    assert decode(own) == f"{query}<|im_end|>{answer}<|im_end|>"
    assert "truth" not in decode(rollout["prompt_ids"][0])


def test_a_random_model_runs_out_of_tokens_and_earns_nothing(tiny_model, tmp_path):
    environment = Environment("short")
    sizes = {
        "num_generations": 2,
        "per_device_train_batch_size": 2,
        "max_steps": 1,
        "max_completion_length": 8,
    }
    grpo_trainer(tiny_model, tmp_path, environment, qraq.generate("loc", 2), **sizes).train()
    assert [(episode.ending, episode.score) for episode in environment.episodes] == [("no_answer", 0)] * 2


@pytest.mark.parametrize(("make", "method"), [(dialogues, "SFT"), (preference_pairs, "DPO")])
def test_demonstrations_load_in_trls_trainers_as_they_are(make, method, tiny_model, tmp_path):
    import trl
    from datasets import Dataset

    path = tmp_path / "demos.jsonl"
    path.write_text(
        "".join(json.dumps(row) + "\n" for row in islice(make(load_spec("loc"), 0, SHORT, False), 2))
    )
    dataset = Dataset.from_json(str(path), cache_dir=str(tmp_path))
    config = getattr(trl, f"{method}Config")(str(tmp_path), max_steps=1, **QUIET)
    assert changes_weights(getattr(trl, f"{method}Trainer")(tiny_model, args=config, train_dataset=dataset))
