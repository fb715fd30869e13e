import pytest

from tests.story.helpers import answers, refusal, table


@pytest.mark.parametrize(
    ("story", "reason"),
    table("""
        Ben is in the den. Ada goes to Ben. => Ben is a person, not a room
        The teacher is in the den. Ada goes to the teacher. => the teacher is a person, not a room
        The key is in Ben's pocket. => not known to be a room
        Ada is in a mood. => not known to be a room
        Ada goes to a room. => not known to be a room
        Ada is in the kitchen chopping onions. => may not be part of the name of the room
        Ada goes to the kitchen crying. => may not be part of the name of the room
        The key is in the den. The key goes to the yard. => would have to be a person
        Ada takes the milk. Milk goes to the yard. => both a name and an object
    """),
)
def test_a_word_in_the_wrong_role_is_refused(story, reason):
    assert reason in refusal(story)


def test_to_leave_is_to_drop_only_what_is_an_object():
    assert answers("Ada goes to the den. Ada leaves the gizmo. Ada goes home. Where is the gizmo?") == "den"
    assert answers("Ada leaves the bodega and goes to the den. Where is Ada?") == "den"
    assert "not for where" in refusal("Ada goes to the den. Ada leaves the bodega.")
