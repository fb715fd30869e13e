"""The one table of wordings, from which sentences are both written and read."""

import re
from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    BLANK = 0
    PLACE_PERSON = 1
    PLACE_OBJECT = 2
    ALIAS = 3
    MOVE = 4
    GO = 5  # a move whose origin is unsaid: read, never generated
    PICK_UP = 6
    DROP = 7
    ASK_PERSON = 8
    ASK_OBJECT = 9


CONTEXT_KINDS = (Kind.PLACE_PERSON, Kind.PLACE_OBJECT, Kind.ALIAS)
QUESTION_KINDS = (Kind.ASK_PERSON, Kind.ASK_OBJECT)

# The first wording of a kind is its plain form. {what} brings its own "the", which a variable lacks.
# A new wording changes the paraphrased datasets, and so their fingerprints.
_TABLE = {
    Kind.BLANK: [""],
    Kind.PLACE_PERSON: [
        "{who} is in the {room}.",
        "{who} starts in the {room}.",
        "{who} is standing in the {room}.",
        "At first, {who} is in the {room}.",
        "In the {room} stands {who}.",
        "The {room} is where {who} begins.",
    ],
    Kind.PLACE_OBJECT: [
        "{what} is in the {room}.",
        "{what} lies in the {room}.",
        "{what} has been left in the {room}.",
        "At first, {what} is in the {room}.",
        "In the {room} lies {what}.",
        "The {room} contains {what}.",
    ],
    Kind.ALIAS: [
        "{who} is {name}.",
        "{who} stands for {name}.",
        "{who} is another name for {name}.",
        "{name} is also known as {who}.",
        "{name} goes by {who}.",
        "By {who} we mean {name}.",
    ],
    Kind.MOVE: [
        "{who} goes from the {origin} to the {room}.",
        "{who} walks from the {origin} to the {room}.",
        "Having left the {origin}, {who} goes to the {room}.",
        "{who} leaves the {origin} for the {room}.",
        "{who} goes to the {room} from the {origin}.",
        "From the {origin}, {who} moves to the {room}.",
        "{who} enters the {room} after leaving the {origin}.",
    ],
    Kind.GO: [
        "{who} goes to the {room}.",
        "{who} walks to the {room}.",
        "{who} moves to the {room}.",
        "{who} enters the {room}.",
        "{who} walks over to the {room}.",
        "Into the {room} goes {who}.",
    ],
    Kind.PICK_UP: [
        "{who} picks up {what}.",
        "{who} takes {what}.",
        "{who} picks {what} up.",
        "{who} gets hold of {what}.",
        "{what} is picked up by {who}.",
        "Seeing {what}, {who} grabs it.",
    ],
    Kind.DROP: [
        "{who} drops {what}.",
        "{who} puts down {what}.",
        "{who} puts {what} down.",
        "{who} lets go of {what}.",
        "{what} is dropped by {who}.",
        "Done with {what}, {who} drops it.",
    ],
    Kind.ASK_PERSON: [
        "Where is {who}?",
        "Where is {who} now?",
        "Which room is {who} in?",
        "In which room is {who}?",
        "Where does {who} end up?",
        "{who} is in which room?",
    ],
    Kind.ASK_OBJECT: [
        "Where is {what}?",
        "Where is {what} now?",
        "Which room is {what} in?",
        "In which room is {what}?",
        "Where does {what} end up?",
        "{what} is in which room?",
    ],
}

FIELDS = ("who", "what", "origin", "room", "name")


class Wording(NamedTuple):
    kind: Kind
    template: str

    @property
    def tokens(self) -> list[str]:
        """The lower-case words and ``{fields}`` of the template, without punctuation."""
        return re.findall(r"\{\w+\}|\w+", self.template.lower())


WORDINGS = [Wording(kind, template) for kind, templates in _TABLE.items() for template in templates]
PLAIN = {kind: WORDINGS.index(Wording(kind, templates[0])) for kind, templates in _TABLE.items()}
CHOICES = {kind: len(templates) for kind, templates in _TABLE.items()}
