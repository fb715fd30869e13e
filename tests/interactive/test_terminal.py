import json

from tests.helpers import ROOT
from tests.reports.fixtures import DEAR, qraq

LAMP = ROOT / "examples" / "lamp.txt"


def test_a_person_is_told_how_each_move_went():
    shown = qraq("play", LAMP, typed="what?\n$r\n$p\n$q\nstudy\n")
    for words in (
        "Choices: $p, $q, $r, hall",
        "Verdict: deducible",
        "stay hall, study",
        "from hall, study to study",
    ):
        assert words in shown
    assert "Played 1: 1 right, 0 with no guess" in shown
    assert "Costs" not in shown


def test_costs_are_shown_and_cannot_tell_is_an_answer(tmp_path):
    closed = DEAR | {"costs": {"$a": "closed", "$b": "closed"}, "truth": {}}
    (tmp_path / "p.jsonl").write_text(f"{json.dumps(DEAR)}\n{json.dumps(closed)}\n")
    shown = qraq("play", tmp_path / "p.jsonl", typed="$a\nattic\n$b\nCannot tell\n")
    for words in (
        "Costs: $a = 4; $b = 1",
        "Verdict: costly, cost 4, regret 3.",
        "Better: ask $b.",
        "efficiency 25%",
    ):
        assert words in shown
    assert all(words in shown for words in ("$b = closed", "Verdict: closed", "Played 2: 2 right"))


def test_the_bundled_agent_can_be_watched():
    assert "Played 1: 1 right" in qraq("play", LAMP, "--agent", "pretrained")


def test_a_person_reads_their_own_words_and_a_network_says_that_it_did_not(tmp_path):
    story = tmp_path / "story.txt"
    story.write_text(
        "Ada and Ben were in the hall. Someone hurried to the attic. Where is Ada?\nGT. $1 = Ben"
    )
    shown = qraq("play", story, typed="$1\nhall\n")
    assert all(words in shown for words in ("Ada and Ben were", "Verdict: best", "efficiency 100%"))
    assert "given plain forms" in qraq("play", story, "--agent", "pretrained")
