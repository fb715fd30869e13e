import pytest

from tests.story.helpers import answers, refusal, table

START = "Ada is in the kitchen. The key is in the kitchen.\n"


@pytest.mark.parametrize(
    ("line", "meant"),
    table("""
        Adda goes to the attic. => Ada
        Aad goes to the attic. => Ada
        Ad goes to the attic. => Ada
        Eda goes to the attic. => Ada
        Ada Smith goes to the attic. => Ada
        Ada takes the keys. => the key
        Ada takes the old key. => the key
        Ben is in the kitchn. => the kitchen
        Somone goes to the attic. => "someone"
    """),
)
def test_a_slip_is_refused_with_the_word_that_was_meant(line, meant):
    message = refusal(f"{START}{line}\nWhere is Ada?")
    assert message.startswith("story:2:") and f"Did you mean {meant}?" in message


def test_a_slip_does_not_become_the_person_behind_an_alias():
    story = "Ada is in the hall.\n$u is in the hall.\nAdda goes from the hall to the attic.\nWhere is Ada?"
    assert refusal(story).startswith("story:3: Adda is never placed. Did you mean Ada?")


@pytest.mark.parametrize(
    ("story", "answer"),
    table("""
        Nia is in the hall. Pia goes to the attic. Where is Nia? => hall
        Tom is in the hall. Tim is in the hall. Tim goes to the attic. Where is Tom? => hall
        Mr Smith is in the hall. Mrs Smith goes to the attic. Where is Mr Smith? => hall
        Ada is in the hall. Ada goes to the mall. Where is Ada? => mall
        Ada is in the lab 1. Ada goes to the lab 2. Where is Ada? => lab 2
    """),
)
def test_words_that_are_only_alike_are_read(story, answer):
    assert answers(story) == answer
