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
    ("story", "queries"),
    [
        ("$a goes from the yard to the shed. $b goes from the den to the shed. Where is Fay? GT. $b = Gus", "$b"),
        ("$a goes from the den to the shed. Fay goes to the barn. Where is Fay?", ""),
        ("$a goes from the yard to the shed. Fay swaps places with Hana. Where is Fay?", "$a"),
        ("Gus picks up the map. Gus gives the map to $a. $b goes to the shed. Where is the map? GT. $b = Gus", "$a $b"),
    ],
)  # fmt: skip
def test_it_asks_along_the_trail_and_deduces_nothing(story, queries):
    assert reference_player("follow").play(solution_of(PAIR + story)).queries == queries.split()
