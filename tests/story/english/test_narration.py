from pathlib import Path

import pytest

import qraq
from tests.story.helpers import answers, plain, read, refusal, table

HALL = "Ada and Ben are in the hall. "


@pytest.mark.parametrize(
    ("story", "possible"), table(Path(__file__).with_name("stories.txt").read_text("utf-8"))
)
def test_everyday_stories(story, possible):
    assert sorted(answers(story).lower().split("|")) == sorted(possible.split("|"))


@pytest.mark.parametrize(
    ("story", "forms"),
    table("""
        Ada and Ben are in the den. => Ada is in the den. Ben is in the den.
        Ada is in the den and so is Ben. => Ada is in the den. Ben is in the den.
        Ada is in the den. Ben is with her. => Ada is in the den. Ben is in the den.
        Ada goes to the attic with Ben. => Ada goes to the attic. Ben goes to the attic.
        Ada goes to the attic. So does Ben. => Ada goes to the attic. Ben goes to the attic.
        Ada goes to the attic, followed by Ben. => Ada goes to the attic. Ben goes to the attic.
        Ada takes the key and the map. => Ada picks up the key. Ada picks up the map.
        Ada goes to the den and drops the key. => Ada goes to the den. Ada drops the key.
        Ada goes to the den after taking the key. => Ada picks up the key. Ada goes to the den.
        Ada goes to the den, taking the key with her. => Ada has the key. Ada goes to the den.
        Ada takes the key and puts it in her pocket. => Ada picks up the key. Ada has the key.
        Ada is given the key by Ben. => Ben gives the key to Ada.
        Ada goes to the den and the yard. => Ada goes to the den. Ada goes to the yard.
        Ada goes to the den. Ben runs after her. => Ada goes to the den. Ben goes to the den.
        Ada puts on the hat. => Ada picks up the hat.
        The key is with Ada. => Ada has the key.
        The key is on the kitchen table. => The key is in the kitchen.
        Ada is in the den. Ben enters the room. => Ada is in the den. Ben goes to the den.
        Ada is in the den. Ada leaves the room and goes home. => Ada is in the den. Ada goes to the home.
        Someone in the den goes to the yard. => $1 goes from the den to the yard.
        On Monday Ada ran home. On Friday she ran to the zoo. => Ada goes to the home. Ada goes to the zoo.
    """),
)
def test_a_sentence_comes_to_plain_ones_in_order(story, forms):
    assert plain(story) == forms


def test_each_someone_is_a_new_variable_in_order():
    story = (
        HALL
        + "The key is in the hall. Somebody takes something and goes to the yard. Someone goes to the den."
    )
    assert plain(story).endswith("$1 picks up $2. $1 goes to the yard. $3 goes to the den.")
    assert read(f"{story} Where is Ada?").text({"$1": "Ben", "$2": "key"}).split("\n")[2:4] == [
        "Ben takes the key and goes to the yard.",
        "$3 goes to the den.",
    ]
    assert read(HALL + "Someone goes to the den. $1 goes to the yard. Where is Ada?").variables == [
        "$2",
        "$1",
    ]


def test_someone_who_is_placed_is_an_alias():
    labels = qraq.solve("Someone is in the hall. Somebody is in the yard. Where is Ada? GT. $1 = Ada")
    assert (labels["possible_answers"], labels["answer"]) == (["hall", "yard"], "hall")


def test_furniture_is_in_the_room_only_if_that_matters():
    story = "Ada is in the den. The key is on the table. "
    assert answers(story + "Where is the key?") == "table"
    assert answers(story + "Ada takes the key and goes to the yard. Where is the key?") == "yard"
    hidden = "The cup is in the den. Ada takes something and goes to the yard. Where is the key?"
    assert answers(story + hidden) == "den|yard"


def test_what_was_brought_or_found_stays_in_doubt_until_the_story_says():
    assert (
        answers("Ada takes the key to the hall. Ben takes it and goes to the yard. Where is the key?")
        == "yard"
    )
    assert answers("Ada finds a key. She carries it to the yard. Where is the key?") == "yard"
    for start in ("Ada takes the key to the hall.", "Ada is in the hall. Ada finds the key."):
        assert "may have left the key behind" in refusal(f"{start} Ada goes to the yard. Where is the key?")


@pytest.mark.parametrize(
    ("story", "reason"),
    table("""
        Ada goes to the den. Someone is in the yard. => only be placed before the first event
        Ada leaves the hall. => which is a room, but not for where
        Ada leaves the kitchen. => which is a room, but not for where
        Ada takes the hall. => both a room and an object
        The box is in the hall. The key is in the box. Ada takes the box. => both a room and an object
        Ada has the key. Ada goes to the den but leaves the key. => before or after the move
        Ada has the key. Ada goes to the den. Ada leaves the key behind. => before or after the move
        Ada goes to the den. Yesterday Ada went to the yard. => out of order
        Ada goes to the den. Ada had gone to the yard. => out of order
        At 5 pm Ada goes to the den. At 3 pm Ada goes to the yard. => out of order
        On Friday Ada went to the den. On Monday Ada went to the yard. => out of order
        Ada goes to the den. At first Ada is in the yard. => tells of the start
        Ada goes to the den. Cleo enters the room. => does not say which room
        Ada takes the key. So does Ben. => does not say to which room
        Cleo puts the key on the table. => which room the table is in
        The key is in the den. Ada goes to the den to get the key. => what happens to the key
        Ada is in the hall with the key. => holding it or beside it
        Someone and Ada go to the den. => a hidden person can only go with others
        Ada goes to the den. Ada goes to the yard. Where did Ada go? => any of several moves
    """),
)
def test_what_could_be_taken_in_two_ways_is_refused(story, reason):
    assert reason in refusal(HALL + story)
