"""Words as numbers.

A word's id is ``8 * index + class``, so any number of names fits and the class is in the low bits.
Id 0 is padding. A room or object is one word, however it is spelled.
"""

from dataclasses import dataclass
from enum import IntEnum
from string import ascii_lowercase

from qraq.story.wordings import PLAIN, WORDINGS

CLASS_BITS = 3
CLASS_MASK = (1 << CLASS_BITS) - 1
ID_BITS = 10  # enough for the id of every word listed here


class WordClass(IntEnum):
    OTHER = 0
    PERSON = 1
    VARIABLE = 2
    OBJECT = 3
    ROOM = 4


_PEOPLE = (
    "Ada Ben Cleo Dev Eli Fay Gus Hana Ivo Jun Kit Lena Milo Nia Omar Pia Quinn Rosa Sam Tara "
    "Uma Vic Wren Xia Yara Zed Alba Bram Cora Dara Enzo Finn Gita Hugo Ines Jude Kofi Lior Mina Noor"
)
_OBJECTS = "key book lamp cup coin hat map ring apple letter spoon torch"
_ROOMS = "kitchen garden patio basement hall attic study garage bedroom cellar porch library"


def other_words(paraphrases: bool) -> list[str]:
    wordings = WORDINGS if paraphrases else [WORDINGS[index] for index in PLAIN.values()]
    return list(dict.fromkeys(token for wording in wordings for token in wording.tokens if token.isalpha()))


WORDS = {
    WordClass.OTHER: ["", *other_words(paraphrases=True)],
    WordClass.PERSON: _PEOPLE.split(),
    WordClass.VARIABLE: [f"${letter}" for letter in ascii_lowercase],
    WordClass.OBJECT: _OBJECTS.split(),
    WordClass.ROOM: _ROOMS.split(),
}


def word_id(word_class: WordClass, index: int) -> int:
    return index << CLASS_BITS | word_class


SPELLING = {word_id(kind, index): word for kind, words in WORDS.items() for index, word in enumerate(words)}
IDS = {word: number for number, word in SPELLING.items()}


@dataclass(frozen=True)
class Vocabulary:
    """The words that a dataset uses, and so the words that a network trained on it knows."""

    other: list[str]
    people: list[str]
    variables: list[str]
    objects: list[str]
    rooms: list[str]

    @property
    def words(self) -> list[str]:
        return [*self.other, *self.people, *self.variables, *self.objects, *self.rooms]

    def of_class(self, word_class: WordClass) -> list[str]:
        return (self.other, self.people, self.variables, self.objects, self.rooms)[word_class]
