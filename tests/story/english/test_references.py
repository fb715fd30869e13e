import pytest

from tests.story.helpers import answers, refusal, table


@pytest.mark.parametrize(
    ("story", "answer"),
    table("""
        Kai is in the hall. He goes to the yard. Where is he? => yard
        Ada and Ben are in the hall. They go to the yard. Where is Ben? => yard
        Ada and Ben are in the hall. Ada goes to the den. She goes to the yard. Where is Ada? => yard
        Ada and Cleo are in the hall. Ada goes to the den and she drops the key. Where is the key? => den
        Ada takes the key. Ada goes to the den and drops it. Ada goes to the yard. Where is the key? => den
        Ada takes the key and the map. She carries them to the yard. Where is the map? => yard
        Ada and Cleo are in the hall. She passes Cleo the key. Ada goes home. Where is the key? => hall
        Tom is in the hall. His sister goes to the yard. Where is Tom? => hall
        The boy is in the hall. The girl is in the den. The boy goes to the yard. Where is the boy? => yard
    """),
)
def test_a_phrase_that_can_mean_only_one(story, answer):
    assert answers(story) == answer


@pytest.mark.parametrize(
    ("story", "reason"),
    table("""
        She is in the attic. => comes before anything that it could mean
        Ada is in the hall. It is in the attic. => comes before anything that it could mean
        Ada and Ben are in the hall. She goes to the yard. => could mean Ada or Ben
        Ada and Cleo are in the hall. Ada goes to the den. She goes to the yard. => could mean Ada or Cleo
        Ada gives the key to Cleo and she goes to the yard. => could mean Ada or Cleo
        Tom is in the hall. She goes to the yard. => could mean Tom or someone whom
        Kai is in the hall. He goes to the den. She goes to the yard. => both "he" and "she"
        Ada is in the hall. Someone goes to the den. She goes to the yard. => could mean Ada or $1
        Ada takes the key. Ada takes the map. Ada drops it. => could mean the key or the map
        Ada, Ben and Cleo are in the hall. Ada goes to the den. They go to the yard. => any of Ada, Ben, Cleo
        Ada and Ben are in the hall. The boy goes to the yard. => could mean Ben or someone new
        Ada and Ben are in the hall. The children go to the yard. => could mean Ada or Ben or someone new
        Dr Chen is in the hall. The doctor goes to the yard. => could mean Dr Chen
        Ada takes an apple. Ben takes an apple. => may or may not be the apple of before
        Ada is in her room. Ben is in his room. => more than one person may have a room
        Ada is in the hall. Ada takes Ben's place. => is not an object
    """),
)
def test_an_unclear_phrase_is_refused_with_its_candidates(story, reason):
    assert reason in refusal(story)
