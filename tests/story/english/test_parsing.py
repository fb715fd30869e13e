"""One sentence at a time: what the grammar reads, and what it never does."""

import pytest

from tests.story.helpers import answers, plain, read, refusal, table

ALIKE = {
    "Ada is in the hall.": """was in the hall|'s in the hall|is at the hall|is in a hall|is in the hall, too
        |is also in the hall|starts off in the hall|is waiting in the hall|is in the hall making tea
        |is reading a book in the hall|wakes up in the hall|is in the *hall*|is in the _hall_
        |is in the \u2018hall\u2019|is in the "hall"|is in the **hall**""",
    "Ada goes to the yard.": """goes to the yard|walks to the yard|runs to the yard|moved to the yard
        |travelled to the yard|traveled to the yard|journeys to the yard|heads to the yard|heads for the yard
        |hurries to the yard|returns to the yard|comes to the yard|goes back to the yard|goes into the yard
        |leaves for the yard|has gone to the yard|went to the yard again|quickly ran to the yard
        |goes to the yard at the end|gets up and goes to the yard|goes down the stairs to the yard
        |takes the stairs to the yard|goes to the yard alone|goes to the yard to get a drink""",
    "Ada goes from the hall to the yard.": """leaves the hall for the yard|left the hall and entered the yard
        |walks out of the hall and into the yard|leaves the hall to go to the yard""",
    "Ada picks up the key.": """takes the key|grabs the key|gets the key|fetches the key|took the key there
        |got the key there|grabbed the key there|picked up the key there|picks the key up from the table
        |sees the key and takes it""",
    "Ada drops the key.": """dropped the key there|leaves the key|left the key there|discards the key
        |puts down the key|put the key down""",
    "Ada gives the key to Ben.": """gave the key to Ben|hands the key to Ben|passes Ben the key
        |gives the key back to Ben|leaves the key with Ben|gives the key to her brother Ben""",
    "Ada swaps places with Ben.": "swaps with Ben|trades places with Ben|changed places with Ben",
    "Ada has the key.": """had the key|is holding the key|'s got the key|has the key with her
        |has the key in her pocket""",
}


@pytest.mark.parametrize("form", ALIKE)
def test_verbs_tenses_and_idle_words_come_to_the_plain_form(form):
    for predicate in map(str.strip, ALIKE[form].split("|")):
        assert plain(f"Ada {predicate}.".replace(" 's", "'s")) == form, predicate


@pytest.mark.parametrize("opening", ["Then", "Later,", "After that,", "Finally,", "A few minutes later,"])
def test_an_opening_changes_nothing(opening):
    assert answers(f"Ada is in the hall. {opening} Ada goes to the yard. Where is Ada?") == "yard"


@pytest.mark.parametrize(
    "name", ["Mr. Smith", "Dr Chen", "Mary Jane", "O'Brien", "Anne-Marie", "Will", "Happy", "José"]
)
def test_names(name):
    problem = read(f"{name} is in the hall. Then {name} goes to the yard. Where's {name}?")
    assert (problem.people, problem.question.who, problem.rooms) == ([name], name, ["hall", "yard"])


@pytest.mark.parametrize(
    ("place", "room"),
    table("""
        at the park => park
        on the patio => patio
        in a shed => shed
        in Room 4 => Room 4
        in the lab E1 => lab E1
        in the living room => living room
        in the great hall => great hall
        in the school reading room => school reading room
        in the morning room => morning room
        at home => home
        at Ben's house => Ben's house
        in New York => New York
    """),
)
def test_places(place, room):
    assert answers(f"Ada is {place}. Where is Ada?") == room


@pytest.mark.parametrize(
    "question",
    [
        "Where are the keys?",
        "Where are the keys at the end?",
        "Which room are the keys in now?",
        "Where can the keys be found?",
        "Where did the keys end up?",
    ],
)
def test_questions(question):
    assert answers(f"The keys are in the office. {question}") == "office"


@pytest.mark.parametrize(
    ("sentence", "reason"),
    table("""
        Ada does not go to the attic. => "not" says what is not so
        Ada didn't go to the attic. => says what is not so
        Ada never goes to the attic. => says what is not so
        Nobody is in the attic. => says what is not so
        No one goes to the attic. => says what is not so
        Maybe Ada goes to the attic. => leaves it in doubt
        Ada may go to the attic. => leaves it in doubt
        Ada will go to the attic. => leaves it in doubt
        Ada almost goes to the attic. => cannot be read
        Ada goes to either the attic or the yard. => leaves it in doubt
        If Ben leaves, Ada goes to the attic. => leaves it in doubt
        Ada goes to the attic before Ben does. => out of order
        Everyone goes to the attic. => does not say who
        Ada goes to the attic? => only a question of where
        Ada goes to the attic and back. => outside the grammar
        Ada walks past the attic. => outside the grammar
        Ada is going to the attic. => outside the grammar
        Ada plans to go to the attic. => outside the grammar
        Ada has already visited the attic. => outside the grammar
        Ada, go to the attic! => outside the grammar
        ~~Ada goes to the attic.~~ => outside the grammar
        Ada goes to the attic  # first => "#" is outside the grammar
    """),
)
def test_what_is_not_plainly_so_is_refused_at_its_line(sentence, reason):
    message = refusal(f"Ada is in the hall.\n{sentence}\nWhere is Ada?")
    assert message.startswith("story:2: ") and reason in message and "Nearest form" in message


def test_will_is_a_name_only_with_its_capital():
    assert answers("Ada and Will go to the yard. Where is Will?") == "yard"
    assert "in doubt" in refusal("Ada is in the hall and will go to the yard.")


def test_a_question_about_an_earlier_time_is_refused():
    assert "only be about the end" in refusal(
        "Ada is in the hall. Ada goes to the yard. Where was Ada at first?"
    )


def test_300_characters_of_ands_are_read_or_refused():
    assert answers("Ada goes to the hall" + " and to the den" * 18 + ". Where is Ada?") == "den"
    crowd = " and ".join(f"A{n}" for n in range(35))
    assert len(read(f"{crowd} are in the hall. Where is A0?").people) == 35
    assert "cannot be read" in refusal("Ada is in the hall. Ada " + "and " * 73 + "Ben.")
    assert "limit of 300 characters" in refusal("Ada is in the hall. Ada " + "and " * 74 + "Ben.")
