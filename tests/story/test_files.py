import json

import pytest

from qraq import QraqError
from qraq.oracle.solution import Solution
from qraq.story.typed import read_any

RECORD = {
    "context": ["Zoë is in the living room.", "Ben is in the living room.", "The TV is in the living room."],
    "events": ["Zoë picks up $x.", "$v goes from the living room to the shed."],
    "question": "Where is the TV?",
    "truth": {"$v": "Zoë", "$x": "TV", "$absent": None},
    "answer": "a lie",
    "depth": 7,
}
LINE = json.dumps(RECORD)


def solved(tmp_path, content):
    path = tmp_path / "problems.jsonl"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [Solution(problem) for problem in read_any(path)]


def test_labels_are_recomputed_in_the_files_own_words(tmp_path):
    first, second = solved(tmp_path, f"\ufeff{LINE}\r\n\r\n{LINE}")
    assert first.labels() == {
        "answer": "shed",
        "possible_answers": ["living room", "shed"],
        "relevant": ["$v"],
        "depth": 1,
        "least_cost": 1,
        "best_queries": ["$v"],
    }
    assert (first.problem.id, second.problem.id) == ("1", "3")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (LINE[:-5], "not one JSON object"),
        ("[1]", "must be a JSON object"),
        (json.dumps(RECORD | {"events": "Ben goes to the shed."}), '"events" must be a list'),
        (json.dumps(RECORD | {"question": None}), '"question"'),
        (json.dumps(RECORD | {"truth": ["Ben"]}), '"truth"'),
        (json.dumps(RECORD | {"events": ["Ben drops the TV."], "truth": {}}), "cannot hold"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(QraqError, match=f"problems.jsonl:2: .*{message}"):
        solved(tmp_path, f"{LINE}\n{line}\n")


@pytest.mark.parametrize(("content", "message"), [("\n", "no problems"), (LINE.encode("utf-16"), "UTF-8")])
def test_a_bad_file_is_named(tmp_path, content, message):
    with pytest.raises(QraqError, match=message):
        solved(tmp_path, content)
