import pytest

import qraq
from qraq import QraqError
from qraq.story.typed import read_story


def read(story):
    return read_story(enumerate(story.splitlines(), 1), "story")


def plain(story):
    """The plain forms of a story's sentences, on one line. A story without a question is given one."""
    return " ".join(read(story if "?" in story else f"{story} Where is Ada?").plain_text().split("\n")[:-1])


def answers(story):
    return "|".join(qraq.solve(story)["possible_answers"])


def refusal(story):
    with pytest.raises(QraqError) as caught:
        qraq.solve(story if "?" in story else f"{story} Where is Ada?")
    return str(caught.value)


def table(text):
    """Rows of the form "left => right", where ⏎ is a line break."""
    return [tuple(row.strip().replace("⏎", "\n").split(" => ")) for row in text.strip().split("\n")]
