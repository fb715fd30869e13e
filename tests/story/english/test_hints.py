import pytest

from qraq.story.english.hints import nearest_form
from tests.story.helpers import plain, refusal, table


@pytest.mark.parametrize(
    ("sentence", "form"),
    table("""
        Ada in hall. => Ada is in the hall.
        Ada gose to the living room. => Ada goes to the living room.
        Maybe Ada walks from the hall to the den. => Ada goes from the hall to the den.
        Ben does not drop the key. => Ben drops the key.
        Ada might give Ben the key. => Ada gives the key to Ben.
        The key is probably in the den. => The key is in the den.
    """),
)
def test_the_nearest_form_has_the_writers_words_and_is_read(sentence, form):
    assert nearest_form(sentence) == form == plain(form)


def test_every_unread_line_is_reported_at_once():
    story = (
        "Ada and Ben are in the hall.\nAda never goes to the den.\nHe goes to the yard.\nWhere could Ada be?"
    )
    assert [(line[:8], line.partition("Nearest form: ")[2]) for line in refusal(story).split("\n")] == [
        ("story:2:", '"Ada goes to the den."'),
        ("story:3:", '"NAME goes to the yard."'),
        ("story:4:", '"Where is Ada?"'),
    ]
