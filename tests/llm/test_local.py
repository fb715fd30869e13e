import pytest

from qraq import QraqError
from tests.helpers import json_lines
from tests.llm.players import language_model, save_tiny_model, scores

BRIEF = {"prompt": "short", "request": {"max_tokens": 4}}


def test_the_size_of_a_batch_changes_no_reply(tiny_model, tmp_path_factory):
    folders = [tmp_path_factory.mktemp("run") for _ in range(2)]
    for size, folder in zip((1, 3), folders, strict=True):
        metrics = scores(folder, 3, model=tiny_model, concurrency=size, **BRIEF)
        assert metrics["replies_cut_short"] == metrics["replies"] == metrics["completion_tokens"] / 4
    assert json_lines(folders[0] / "transcripts.jsonl") == json_lines(folders[1] / "transcripts.jsonl")


def test_samples_differ(tiny_model, tmp_path):
    scores(tmp_path, 1, model=tiny_model, samples=2, **BRIEF)
    first, second = json_lines(tmp_path / "transcripts.jsonl")
    assert first["messages"][0] == second["messages"][0]
    assert first["messages"][1] != second["messages"][1]


def test_a_model_with_no_chat_template_plays_until_its_context_is_full(tmp_path):
    metrics = scores(tmp_path, 3, model=save_tiny_model(tmp_path / "model", None, context=500), **BRIEF)
    assert metrics["context_too_long"] == 3 <= metrics["replies"]


def test_new_weights_in_the_same_folder_are_another_agent(tmp_path):
    first, second = (language_model(model=save_tiny_model(tmp_path)).identity for _ in range(2))
    assert first != second


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({}, "cannot be loaded"),
        ({"request": {"stop": "x"}}, "no field of llm.request"),
        ({"request": {"top_p": 0.5}}, "temperature above 0"),
        ({"request": {"max_tokens": 0}}, "cannot be 0"),
    ],
)
def test_what_a_local_model_cannot_do_is_refused(settings, fault, tmp_path):
    with pytest.raises(QraqError, match=fault):
        scores(tmp_path, model=str(tmp_path), **settings)
