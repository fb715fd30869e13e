import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qraq
from qraq import QraqError
from qraq.oracle.solution import Solution
from qraq.story.typed import read_any
from tests.helpers import LAMP

BODY = LAMP.partition("\n")[2]
BARE = re.sub(r"(?m)^[CEQ]\d?\. ", "", BODY)
STYLES = {
    "no labels": BARE,
    "no full stops": re.sub(r"(?m)[.?]$", "", BARE),
    "lower case": BODY.lower(),
    "upper case": BODY.upper(),
    "spacing": BODY.replace(" ", " \t\u00a0").replace("\n", "  \n\n"),
    "windows": "\ufeff" + BODY.replace("\n", "\r\n"),
    "bullets": re.sub(r"(?m)^(?=.)", "- ", BODY),
    "numbers": "".join(f"{n}. {line}\n" for n, line in enumerate(BARE.splitlines(), 1)),
    "markdown": "```\n" + re.sub(r"(?m)^(\w+\.)", r"**\1**", BODY).replace("$", "\\$") + "```",
    "title": "The case of the lamp\n====\n\n" + BARE,
    "title like a sentence, above labels": "The lamp is somewhere in the house\n" + BODY,
    "headings": "Context:\n"
    + BARE.replace("$p picks", "Events:\n$p picks").replace("Where", "Question: Where"),
    "one line": BODY.replace("\n", " "),
    "one line, labels alone": re.sub(r"[.?]?\n", " ", BODY),
    "colons": re.sub(r"(?m)^(\w+)\.", r"\1:", BODY),
    "accents in two forms": BODY.replace("Ben", "Zoe\u0308", 1).replace("Ben", "Zoë"),
    "truth on several lines": BODY.replace("; ", "\n"),
    "truth with commas": BODY.replace(";", ",").replace(" = ", "=").replace("=study", "=The Study."),
    "truth that omits a value": BODY.replace(" $r = Cleo;", ""),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_story_reads_the_same_however_it_was_typed(style, tmp_path):
    path = tmp_path / "story.txt"
    path.write_bytes(STYLES[style].encode())
    assert [Solution(problem).labels() for problem in read_any(path)] == [qraq.solve(LAMP)]


@pytest.mark.parametrize(
    ("story", "message"),
    [
        ("Dev is inn the hall\n" + BARE, "story:1: .*cannot be read"),
        (BODY.replace("picks up", "juggles"), "story:5: .*cannot be read"),
        (BARE.replace("Where is the lamp?\n", ""), "must end with a question"),
        (BARE.replace("GT", "Where is Ada?\nGT"), "story:9: .*is a question"),
        (BODY.replace("$p = Ben", "$z = Ben"), r"story:10: .*\$z"),
        (BODY.replace("$p = Ben", "Ben"), "story:10: .*cannot be read"),
        (BODY.replace("picks up the lamp", "picks up $q"), "story:6: .*a person in one place"),
        ("A title alone", "holds no story"),
    ],
)
def test_mistakes_are_named_with_their_line(story, message):
    with pytest.raises(QraqError, match=message):
        qraq.solve(story)


@settings(max_examples=50)
@given(st.integers(0, len(BODY)), st.integers(0, 20), st.text(max_size=5))
def test_any_slip_gives_labels_or_our_own_error(at, cut, inserted):
    try:
        labels = qraq.solve(BODY[:at] + inserted + BODY[at + cut :])
    except QraqError as error:
        assert str(error).startswith("story")
    else:
        assert labels["possible_answers"]
