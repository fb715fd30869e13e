import pytest

from qraq import Episode, QraqError
from qraq.llm.dialogue import read_reply
from tests.helpers import COIN_FLIP, LAMP


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("QUERY $p", ("query", "$p")),
        ("I need to know more.\n**Query:** `\\$p`.", ("query", "$p")),
        ("$p", ("query", "$p")),
        ("The Study.", ("answer", "study")),
        ("<think>ANSWER hall</think>\nAnswer: the study", ("answer", "study")),
        ("ANSWER moon", ("answer", "moon")),
        ("ANSWER hall or study", None),
        ("ANSWER not the hall", None),
        ("ANSWER hall\nANSWER study", None),
        ("hall\nstudy", None),
        ("It is in the study, I think", None),
        ("QUERY $p $q", None),
        ("", None),
    ],
)
def test_reading_a_reply(reply, move):
    assert read_reply(reply, Episode(LAMP)) == move


def test_echoing_the_prompt_earns_nothing():
    episode = Episode(COIN_FLIP)
    steps = [episode.step(episode.prompt) for _ in range(4)]
    assert [(step.reward, step.done) for step in steps] == [(0, False)] * 3 + [(-5, True)]
    assert (episode.answered, episode.unreadable, episode.outcome.queries) == (None, 4, 0)
    with pytest.raises(QraqError, match="over"):
        episode.step("hall")


def test_repeated_and_unknown_variables_are_bad_queries_that_reveal_nothing():
    episode = Episode(LAMP)
    steps = [episode.step(reply) for reply in ("$P", "$p", "$zz", "$q", "study")]
    assert steps[0].message.startswith("$p is Ben.")
    assert "Ben" not in steps[1].message + steps[2].message
    assert [step.reward for step in steps] == [-0.05] * 4 + [1]
    assert episode.good == [True, False, False, True]
    assert (episode.outcome.correct, episode.outcome.settled, episode.outcome.complete) == (True, True, False)


def test_playing_needs_the_truth():
    with pytest.raises(QraqError, match=r"true value of \$v"):
        Episode(COIN_FLIP.partition("GT")[0])
