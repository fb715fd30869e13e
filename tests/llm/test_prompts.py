import pytest

from qraq import QraqError
from qraq.api import solution_of
from qraq.llm.demos import with_shots
from qraq.llm.prompts import FULL, SHORT, load_prompt
from qraq.simulator.spec import load_spec
from tests.helpers import COIN_FLIP


def opening(prompt, costs=""):
    return prompt.opening(solution_of(f"{COIN_FLIP}\n{costs}").problem)


def test_the_short_prompt_is_the_story_and_its_costs():
    # Fine-tuned models depend on this layout.
    assert opening(SHORT, "COSTS. $v = 3")[0]["content"] == (
        "Start: Ada is in the hall. Ben is in the hall.\n1 $v goes from the hall to the attic.\n"
        "Where is Ada?\nCosts: $v = 3"
    )


def test_a_template_keeps_its_own_braces_however_it_was_saved(tmp_path):
    text = '{story}\n\nIn {turns} turns, reply {"answer": "ROOM"} or \\boxed{room}.\n'
    (tmp_path / "plain.txt").write_text(text)
    (tmp_path / "windows.txt").write_text(text, "utf-8-sig", newline="\r\n")
    plain, windows = load_prompt(tmp_path / "plain.txt"), load_prompt(tmp_path / "windows.txt")
    assert opening(plain)[0]["content"].endswith(
        'Ada?\n\nIn 4 turns, reply {"answer": "ROOM"} or \\boxed{room}.'
    )
    assert plain.digest == windows.digest != FULL.digest


@pytest.mark.parametrize(
    ("text", "fault"),
    [("Solve it.", "must have {story}"), ("{story} {Turn}", "did you mean {turns}"), (None, "no ")],
)
def test_a_faulty_template_is_refused(text, fault, tmp_path):
    if text:
        (tmp_path / "mine.txt").write_text(text)
    with pytest.raises(QraqError, match=fault):
        load_prompt(tmp_path / "mine.txt")


def test_shots_are_earlier_turns_and_the_rules_are_said_once():
    prompt = with_shots(FULL, load_spec("loc"), 3)
    messages = opening(prompt)
    assert [message["role"] for message in messages] == ["user", "assistant"] * (len(messages) // 2) + [
        "user"
    ]
    said = "\n".join(message["content"] for message in messages)
    assert (said.count("\nANSWER "), said.count("Every sentence is true")) == (3, 1)
    assert messages[-1]["content"].endswith("Where is Ada?")
    assert prompt.digest != FULL.digest
