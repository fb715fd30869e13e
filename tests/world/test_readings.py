import random

import numpy as np
import pytest

from qraq import QraqError
from qraq.story.problem import Problem
from qraq.story.sentences import Sentence
from qraq.story.wordings import PLAIN, QUESTION_KINDS, WORDINGS, Kind
from qraq.world.consistency import find_readings
from qraq.world.numbering import number
from qraq.world.rules import FAILURES, NOWHERE, effect
from tests.brute_force import readings_of

STORIES = 80
TOLD = [kind for kind in Kind if kind not in (Kind.BLANK, *QUESTION_KINDS)]


def readings(problem):
    """As brute force gives them, but with every stranger under one name."""
    numbering = number(problem)
    cells = ["?" if name in numbering.strangers else name for name in numbering.cells]
    values, answers = find_readings(problem, numbering)
    return sorted(
        ([cells[cell] for cell in column], "cannot tell" if room == NOWHERE else problem.rooms[room])
        for column, room in zip(values.T.tolist(), answers.tolist(), strict=True)
    )


def by_brute_force(problem):
    return sorted(
        (["?" if values[name].startswith("unseen") else values[name] for name in problem.variables], answer)
        for values, answer in readings_of(problem)
    )


def any_sentence(chance, kinds, people, objects, hidden):
    kind = chance.choice(kinds)

    def word(names, variables):
        return chance.choice(variables if chance.random() < hidden else names)

    rooms = ["hall", "attic", "porch"]
    words = {
        "who": chance.choice(["$a", "$b"]) if kind == Kind.ALIAS else word(people, ["$a", "$b", "$c"]),
        "what": chance.choice(objects) if kind == Kind.PLACE_OBJECT else word(objects, ["$x"]),
        "name": chance.choice(people) if kind == Kind.ALIAS else word(people, ["$a", "$b", "$c"]),
        "origin": chance.choice(rooms),
        "room": chance.choice(rooms),
    }
    tokens = WORDINGS[PLAIN[kind]].tokens
    return Sentence(PLAIN[kind], **{field: word for field, word in words.items() if f"{{{field}}}" in tokens})


@pytest.mark.parametrize(
    ("kinds", "people", "objects"),
    [
        (TOLD, ["Ada", "Ben"], ["key"]),
        ([*TOLD, *[Kind.PLACE_PERSON, Kind.PLACE_OBJECT, Kind.HOLD] * 3], ["Ada", "Ben"], ["key", "cup"]),
        ([Kind.SWAP, Kind.GIVE, Kind.PLACE_PERSON, Kind.DROP, Kind.PICK_UP], ["Ada", "Ben", "Cleo"], ["key"]),
    ],
    ids=["any", "statements", "unknown_rooms"],
)
def test_readings_agree_with_brute_force(kinds, people, objects):
    """Stories grow by any sentence at all, and keep it if they still hold, so that both outcomes are met."""
    chance, outcomes = random.Random(0), set()
    for _ in range(STORIES):
        story, hidden = (), chance.choice([0, 0.2, 0.4])
        for _ in range(10):
            longer = (*story, any_sentence(chance, kinds, people, objects, hidden))
            field, names, asking = chance.choice(
                [("who", people, Kind.ASK_PERSON), ("what", objects, Kind.ASK_OBJECT)]
            )
            mentioned = [name for name in names if any(name in s for s in longer)] or names
            problem = Problem(longer, Sentence(PLAIN[asking], **{field: chance.choice(mentioned)}))
            if expected := by_brute_force(problem):
                assert readings(problem) == expected, problem.text()
                story = longer
            else:
                with pytest.raises(QraqError):
                    readings(problem)
            outcomes |= {answer for _, answer in expected} or {"refused"}
    assert outcomes == {"hall", "attic", "porch", "cannot tell", "refused"}


def test_every_kind_has_a_rule_and_any_other_is_an_error():
    world = np.zeros(2, np.int64)
    assert set(FAILURES) == set(TOLD)
    for kind in TOLD:
        effect(world, kind.value, 0, 1, 0, 0, 0)
    with pytest.raises(NotImplementedError, match="no rule"):
        effect(world, len(Kind), 0, 1, 0, 0, 0)
