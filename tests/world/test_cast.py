"""Worked stories. test_readings.py holds random ones of these kinds to brute force."""

import pytest

from tests.story.helpers import answers, refusal, table

BOTH = "Ada and Ben are in the hall. "


@pytest.mark.parametrize(
    ("story", "possible"),
    table(f"""
        Ada takes the key. Where is the key? => cannot tell
        Ada takes the key. Ada goes from the hall to the yard. Where is the key? => yard
        Ada drops the key. Ada goes from the hall to the yard. Where is the key? => hall
        Ada gives the key to Ben. Ada is in the hall. Where is Ben? => hall
        Ada takes the key. Ben goes to the den. Someone goes to the yard. Where is Ada? => cannot tell|yard
        Ada is in the hall. Someone goes to the yard. Where is Ada? => yard
        {BOTH}Someone goes to the attic. Ben is in the attic. Where is Ada? => hall
        {BOTH}Someone goes to the attic. Cleo is in the attic. Where is Ada? => attic|hall
        {BOTH}Someone takes the key. Ada has it. Ada goes home. Where is the key? => home
        Ada has the key. Ada is in the hall. Where is the key? => hall
    """),
)
def test_never_placed_partway_and_holding(story, possible):
    assert answers(story) == possible


@pytest.mark.parametrize(
    ("story", "reason"),
    table("""
        Ada is in the hall. Where is Ben? => only the question mentions Ben
        Ada is in the hall. Where is the key? => only the question mentions the key
        $u is in the hall. Ada goes to the den. Ben goes to the den. => Ben is never placed in a room
        Ada has the key. Ben drops the key. => Ben cannot be holding the key
        Ada swaps places with Ben. Ada gives the key to Ben. => cannot hold
    """),
)
def test_freedom_hides_no_mistake(story, reason):
    assert reason in refusal(story)
