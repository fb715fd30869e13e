import pytest
from hypothesis import given
from hypothesis import strategies as st

from qraq import Episode, QraqError
from tests.helpers import COIN_FLIP, LAMP


def test_echoing_the_prompt_earns_nothing():
    episode = Episode(COIN_FLIP)
    steps = [episode.step(episode.prompt) for _ in range(4)]
    assert [(step.reward, step.done) for step in steps] == [(-0.05, False)] * 3 + [(-5.05, True)]
    assert (episode.answered, episode.unreadable, episode.outcome.queries, episode.score) == (None, 4, 0, 0)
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


def test_a_reply_cut_short_makes_no_move_and_an_unfinished_episode_scores_nothing():
    episode = Episode(COIN_FLIP)
    episode.step("QUERY $v")
    assert not episode.step("ANSWER hall", cut_short=True).done
    assert (episode.answered, episode.unreadable, episode.score) == (None, 1, 0)


def test_a_closed_variable_tells_nothing_and_the_answer_may_be_that_one_cannot_tell():
    story = f"{COIN_FLIP}\nCOSTS. $v = closed"
    episode = Episode(story)
    assert episode.prompt.endswith("Costs: $v = closed")
    assert episode.step("QUERY $v").message == "$v is closed: nobody can tell what it hides."
    assert Episode(story).step("ANSWER cannot tell").reward == 1
    assert Episode(story).step("ANSWER hall").reward == -5


@given(
    st.lists(
        st.sampled_from(["$p", "$q", "$zz", "hmm", "", "study", "ANSWER study\nANSWER hall"]), max_size=8
    )
)
def test_only_asking_what_is_needed_and_then_answering_gets_the_full_score(replies):
    episode, played = Episode(LAMP), []
    for reply in replies:
        if not episode.done:
            episode.step(reply)
            played.append(reply)
    assert (episode.score == 1) == (played in (["$p", "$q", "study"], ["$q", "$p", "study"]))
    assert (episode.score > 0) == (played[-1:] == ["study"] and {"$p", "$q"} <= set(played))
