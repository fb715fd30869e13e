"""Words as numbers.

A word's id is ``8 * index + class``, so any number of names fits and the class is in the low bits.
Id 0 is padding. A room or object is one word, however it is spelled.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from string import ascii_lowercase

from qraq.story.wordings import WORDINGS

CLASS_BITS = 3
CLASS_MASK = (1 << CLASS_BITS) - 1
ID_BITS = 10  # enough for the id of every word listed here


class WordClass(IntEnum):
    OTHER = 0
    PERSON = 1
    VARIABLE = 2
    OBJECT = 3
    ROOM = 4


# An answer like any room, so it is a word of that class.
CANNOT_TELL = "cannot tell"

# A text's split follows from its words' ids, so a new word goes at the end of its list.
_PEOPLE = (
    "Ada Ben Cleo Dev Eli Fay Gus Hana Ivo Jun Kit Lena Milo Nia Omar Pia Quinn Rosa Sam Tara "
    "Uma Vic Wren Xia Yara Zed Alba Bram Cora Dara Enzo Finn Gita Hugo Ines Jude Kofi Lior Mina Noor"
)
_OBJECTS = "key book lamp cup coin hat map ring apple letter spoon torch"
_ROOMS = "kitchen garden patio basement hall attic study garage bedroom cellar porch library"


def other_words(wordings: Iterable[int]) -> list[str]:
    """The words of these wordings, in order of first use."""
    tokens = (token for number in wordings for token in WORDINGS[number].tokens)
    return list(dict.fromkeys(filter(str.isalpha, tokens)))


WORDS = {
    WordClass.OTHER: ["", *other_words(range(len(WORDINGS)))],
    WordClass.PERSON: _PEOPLE.split(),
    WordClass.VARIABLE: [f"${letter}" for letter in ascii_lowercase],
    WordClass.OBJECT: _OBJECTS.split(),
    WordClass.ROOM: _ROOMS.split(),
}


def word_id(word_class: WordClass, index: int) -> int:
    return index << CLASS_BITS | word_class


SPELLING = {word_id(kind, index): word for kind, words in WORDS.items() for index, word in enumerate(words)}
SPELLING[word_id(WordClass.ROOM, (1 << ID_BITS - CLASS_BITS) - 1)] = CANNOT_TELL
IDS = {word: number for number, word in SPELLING.items()}
CANNOT_TELL_ID = IDS[CANNOT_TELL]


@dataclass(frozen=True)
class Vocabulary:
    """The words that a dataset uses, and so the words that a network trained on it knows."""

    other: list[str]
    people: list[str]
    variables: list[str]
    objects: list[str]
    rooms: list[str]  # ends with ``CANNOT_TELL`` if that can be an answer

    @property
    def words(self) -> list[str]:
        return [*self.other, *self.people, *self.variables, *self.objects, *self.rooms]

    def of_class(self, word_class: WordClass) -> list[str]:
        return (self.other, self.people, self.variables, self.objects, self.rooms)[word_class]
