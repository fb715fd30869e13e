from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qraq import QraqError
from qraq.story.reading import read_problem
from qraq.story.sentences import Sentence, write_sentence
from qraq.story.wordings import FIELDS, WORDINGS, Kind

NAMES = st.sampled_from(["Ada", "Zoë", "O'Neil", "Jean-Luc", "Theo", "李"])
NOUNS = st.sampled_from(["hall", "living room", "TV", "drop zone", "theatre", "bag of flour", "room 12"])


def read_sentence(text):
    texts = [text] if text.endswith("?") else [text, "Where is Ada?"]
    problem = read_problem(texts, ["here"] * (len(texts) + 1))
    return (*problem.sentences, problem.question)[0]


@settings(max_examples=15)
@given(
    st.lists(NAMES, min_size=2, max_size=2, unique=True), st.lists(NOUNS, min_size=3, max_size=3, unique=True)
)
def test_every_wording_reads_back_as_written(people, nouns):
    (who, name), (what, origin, room) = people, nouns
    for index, wording in list(enumerate(WORDINGS))[1:]:
        words = {
            "who": "$u" if wording.kind == Kind.ALIAS else who,
            "what": what,
            "origin": origin,
            "room": room,
            "name": name,
        }
        sentence = Sentence(
            index, *(words[field] if f"{{{field}}}" in wording.template else "" for field in FIELDS)
        )
        assert read_sentence(write_sentence(sentence)) == sentence


def test_each_kind_has_six_wordings():
    assert min(Counter(wording.kind for wording in WORDINGS[1:] if wording.kind != Kind.HOLD).values()) >= 6


def test_two_variables_in_one_sentence():
    assert read_sentence("$v picks up $x.").mentions[:2] == ("$v", "$x")


@pytest.mark.parametrize(
    "text",
    [
        "Ada goes to the $v.",
        "Where is $v?",
        "Ada is Ben.",
    ],
)
def test_near_misses_are_not_guessed_at(text):
    with pytest.raises(QraqError, match="cannot be read"):
        read_sentence(text)
