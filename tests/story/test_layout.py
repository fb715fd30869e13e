import pytest

from tests.story.helpers import answers, read, refusal

REST = "\nC1. Ben is in the hall.\nE1. $v goes from the hall to the attic.\nQ. Where is Ben?"


@pytest.mark.parametrize(
    ("opening", "people"),
    [
        ("#1 Ada is in the hall.", ["Ada", "Ben"]),
        ("Ada and Cleo are in the hall.", ["Ada", "Cleo", "Ben"]),
        ("A Day in the House", ["Ben"]),
        ("# Ada is in the hall.", ["Ben"]),
        ("Title: Ada in the hall", ["Ben"]),
    ],
)
def test_an_opening_line_is_skipped_only_if_it_is_a_title(opening, people):
    assert read(opening + REST).people == people


@pytest.mark.parametrize("opening", ["Ada in hall.", "Ada isn't in the hall.", "Ada is in the hall  # first"])
def test_an_opening_that_may_be_a_sentence_is_refused(opening):
    assert refusal(opening + REST).startswith("story:1:")


def test_part_of_a_room_is_not_taken_for_a_label():
    story = (
        "Ada is in the lab E1.\nBen is in the lab E2.\n$v goes from the lab E1 to the yard.\nWhere is Ben?"
    )
    assert answers(story) == answers(story.replace("\n", " ")) == "lab E2"


def test_a_paragraph_may_be_wrapped_anywhere():
    story = "Mr. Smith and Ada are in the living room. Ada goes to the yard with Mr. Smith. Where is Ada?"
    words, whole = story.split(), read(story)
    for cut in range(1, len(words)):
        assert read(" ".join(words[:cut]) + "\n" + " ".join(words[cut:])) == whole, words[cut]


def test_a_caption_is_skipped_and_other_text_under_a_story_is_named():
    story = "Ada is in the hall.\nWhere is Ada?\n"
    assert answers(story + "Figure 1: a small story.") == "hall"
    assert refusal(story + "A small story").startswith('story:3: "A small story" follows the question')
