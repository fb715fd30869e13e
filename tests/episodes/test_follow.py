import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qraq.api import solution_of
from qraq.episodes.evaluation import reference_player
from qraq.oracle.solution import Solution
from tests.oracle.stories import priced_story

PAIR = "Fay is in the den. Gus is in the den. Hana is in the yard. The map is in the den. "


@settings(max_examples=600)
@given(st.integers(0, 10**6))
def test_it_stops_only_once_settled_and_never_asks_a_closed_variable(seed):
    episode = reference_player("follow").play(Solution(priced_story(seed)))
    assert episode.ending == "right"
    assert not {"closed", "repeated"} & set(episode.verdicts)


@pytest.mark.parametrize(
    ("events", "subject", "queries"),
    [
        ("$a goes from the yard to the shed. $b goes from the den to the shed.", "Fay", ["$b"]),
        ("$b goes from the den to the shed. Fay goes to the barn.", "Fay", []),
        ("$b goes from the den to the shed. Fay swaps places with Hana.", "Hana", ["$b"]),
        ("Fay takes the map. Fay gives the map to $a. $b goes to the shed.", "the map", ["$a", "$b"]),
    ],
)
def test_it_asks_along_the_trail_and_deduces_nothing(events, subject, queries):
    solution = solution_of(f"{PAIR}{events} Where is {subject}? GT. $b = Gus")
    assert reference_player("follow").play(solution).queries == queries
