"""The wordings in which the simulator writes sentences, each with a permanent id."""

import re
from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    BLANK = 0
    PLACE_PERSON = 1
    PLACE_OBJECT = 2
    ALIAS = 3
    MOVE = 4
    GO = 5  # a move whose origin is unsaid
    PICK_UP = 6
    DROP = 7
    ASK_PERSON = 8
    ASK_OBJECT = 9
    SWAP = 10
    GIVE = 11
    HOLD = 12


CONTEXT_KINDS = (Kind.PLACE_PERSON, Kind.PLACE_OBJECT, Kind.ALIAS)
QUESTION_KINDS = (Kind.ASK_PERSON, Kind.ASK_OBJECT)

# A text's split follows from these ids, so a line never changes and a new one goes last.
# The first wording of a kind is its plain form. {what} brings its own "the", which a variable lacks.
_TABLE = {
    0: (Kind.BLANK, ""),
    1: (Kind.PLACE_PERSON, "{who} is in the {room}."),
    2: (Kind.PLACE_PERSON, "{who} starts in the {room}."),
    3: (Kind.PLACE_PERSON, "{who} is standing in the {room}."),
    4: (Kind.PLACE_PERSON, "At first, {who} is in the {room}."),
    5: (Kind.PLACE_PERSON, "In the {room} stands {who}."),
    6: (Kind.PLACE_PERSON, "The {room} is where {who} begins."),
    7: (Kind.PLACE_OBJECT, "{what} is in the {room}."),
    8: (Kind.PLACE_OBJECT, "{what} lies in the {room}."),
    9: (Kind.PLACE_OBJECT, "{what} has been left in the {room}."),
    10: (Kind.PLACE_OBJECT, "At first, {what} is in the {room}."),
    11: (Kind.PLACE_OBJECT, "In the {room} lies {what}."),
    12: (Kind.PLACE_OBJECT, "The {room} contains {what}."),
    13: (Kind.ALIAS, "{who} is {name}."),
    14: (Kind.ALIAS, "{who} stands for {name}."),
    15: (Kind.ALIAS, "{who} is another name for {name}."),
    16: (Kind.ALIAS, "{name} is also known as {who}."),
    17: (Kind.ALIAS, "{name} goes by {who}."),
    18: (Kind.ALIAS, "By {who} we mean {name}."),
    19: (Kind.MOVE, "{who} goes from the {origin} to the {room}."),
    20: (Kind.MOVE, "{who} walks from the {origin} to the {room}."),
    21: (Kind.MOVE, "Having left the {origin}, {who} goes to the {room}."),
    22: (Kind.MOVE, "{who} leaves the {origin} for the {room}."),
    23: (Kind.MOVE, "{who} goes to the {room} from the {origin}."),
    24: (Kind.MOVE, "From the {origin}, {who} moves to the {room}."),
    25: (Kind.MOVE, "{who} enters the {room} after leaving the {origin}."),
    26: (Kind.GO, "{who} goes to the {room}."),
    27: (Kind.GO, "{who} walks to the {room}."),
    28: (Kind.GO, "{who} moves to the {room}."),
    29: (Kind.GO, "{who} enters the {room}."),
    30: (Kind.GO, "{who} walks over to the {room}."),
    31: (Kind.GO, "Into the {room} goes {who}."),
    32: (Kind.PICK_UP, "{who} picks up {what}."),
    33: (Kind.PICK_UP, "{who} takes {what}."),
    34: (Kind.PICK_UP, "{who} picks {what} up."),
    35: (Kind.PICK_UP, "{who} gets hold of {what}."),
    36: (Kind.PICK_UP, "{what} is picked up by {who}."),
    37: (Kind.PICK_UP, "Seeing {what}, {who} grabs it."),
    38: (Kind.DROP, "{who} drops {what}."),
    39: (Kind.DROP, "{who} puts down {what}."),
    40: (Kind.DROP, "{who} puts {what} down."),
    41: (Kind.DROP, "{who} lets go of {what}."),
    42: (Kind.DROP, "{what} is dropped by {who}."),
    43: (Kind.DROP, "Done with {what}, {who} drops it."),
    44: (Kind.ASK_PERSON, "Where is {who}?"),
    45: (Kind.ASK_PERSON, "Where is {who} now?"),
    46: (Kind.ASK_PERSON, "Which room is {who} in?"),
    47: (Kind.ASK_PERSON, "In which room is {who}?"),
    48: (Kind.ASK_PERSON, "Where does {who} end up?"),
    49: (Kind.ASK_PERSON, "{who} is in which room?"),
    50: (Kind.ASK_OBJECT, "Where is {what}?"),
    51: (Kind.ASK_OBJECT, "Where is {what} now?"),
    52: (Kind.ASK_OBJECT, "Which room is {what} in?"),
    53: (Kind.ASK_OBJECT, "In which room is {what}?"),
    54: (Kind.ASK_OBJECT, "Where does {what} end up?"),
    55: (Kind.ASK_OBJECT, "{what} is in which room?"),
    56: (Kind.SWAP, "{who} swaps places with {name}."),
    57: (Kind.SWAP, "{who} trades places with {name}."),
    58: (Kind.SWAP, "{who} changes places with {name}."),
    59: (Kind.SWAP, "{who} and {name} swap places."),
    60: (Kind.SWAP, "{who} swaps rooms with {name}."),
    61: (Kind.SWAP, "{who} and {name} change places."),
    62: (Kind.GIVE, "{who} gives {what} to {name}."),
    63: (Kind.GIVE, "{who} hands {what} to {name}."),
    64: (Kind.GIVE, "{who} passes {name} {what}."),
    65: (Kind.GIVE, "{who} hands {what} over to {name}."),
    66: (Kind.GIVE, "{name} gets {what} from {who}."),
    67: (Kind.GIVE, "{what} is given to {name} by {who}."),
    68: (Kind.HOLD, "{who} has {what}."),
}

FIELDS = ("who", "what", "origin", "room", "name")


class Wording(NamedTuple):
    kind: Kind
    template: str

    @property
    def tokens(self) -> list[str]:
        """The lower-case words and ``{fields}`` of the template, without punctuation."""
        return re.findall(r"\{\w+\}|\w+", self.template.lower())


WORDINGS = [Wording(*_TABLE[number]) for number in range(len(_TABLE))]
OF_KIND = {kind: [number for number, wording in enumerate(WORDINGS) if wording.kind == kind] for kind in Kind}
PLAIN = {kind: numbers[0] for kind, numbers in OF_KIND.items()}
