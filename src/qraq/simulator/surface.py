"""Giving a story its names and wordings, and deciding which split the result belongs to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel
from qraq.simulator.chance import below, draw_distinct, scramble
from qraq.simulator.plot import HAS_FIELD, Outline
from qraq.simulator.spec import DatasetSpec
from qraq.story.arrays import KIND, NAME, ORIGIN, ROOM, ROW, WHAT, WHO, WORDING
from qraq.story.vocabulary import CANNOT_TELL, CLASS_BITS, ID_BITS, WORDS, WordClass
from qraq.story.wordings import WORDINGS, Kind

SPLITS = ("train", "validation", "test")
_SHARES = 16  # of all possible texts, one share is validation's, one is test's, and the rest are training's


class Lexicon(NamedTuple):
    """How many words of each class a dataset has, and the word ids drawn for the current story."""

    sizes: NDArray[np.int64]
    paraphrases: bool
    wordings: NDArray[np.int64]  # for each kind, the ids to draw from
    choices: NDArray[np.int64]  # for each kind, how many those are
    pool: NDArray[np.int64]
    cells: NDArray[np.int64]
    variables: NDArray[np.int64]
    rooms: NDArray[np.int64]

    @classmethod
    def of(cls, spec: DatasetSpec) -> "Lexicon":
        vocabulary = spec.vocabulary
        sizes = np.array(
            [len({*vocabulary.of_class(word_class)} - {CANNOT_TELL}) for word_class in WordClass]
        )
        wordings, choices = np.zeros((len(Kind), len(WORDINGS)), np.int64), np.zeros(len(Kind), np.int64)
        for number in spec.known_wordings:
            kind = WORDINGS[number].kind
            wordings[kind, choices[kind]] = number
            choices[kind] += 1
        most = sum(map(len, WORDS.values()))
        return cls(sizes, spec.paraphrases, wordings, choices, *np.zeros((4, most), np.int64))


@kernel
def _draw_words(state: NDArray, lexicon: Lexicon, word_class: int, ids: NDArray) -> None:
    draw_distinct(state, lexicon.pool, lexicon.sizes[word_class], len(ids))
    for index in range(len(ids)):
        ids[index] = lexicon.pool[index] << CLASS_BITS | word_class


@kernel
def _draw_wording(state: NDArray, kind: int, lexicon: Lexicon) -> int:
    return lexicon.wordings[kind, below(state, lexicon.choices[kind]) if lexicon.paraphrases else 0]


@kernel
def dress(
    state: NDArray, story: NDArray, outline: Outline, subject: int, lexicon: Lexicon, out: NDArray
) -> None:
    """Write the question and then the story into ``out``, under freshly drawn names."""
    cells, variables, rooms = lexicon.cells, lexicon.variables, lexicon.rooms
    _draw_words(state, lexicon, WordClass.PERSON.value, cells[: outline.people])
    _draw_words(state, lexicon, WordClass.OBJECT.value, cells[outline.people : outline.cells])
    _draw_words(state, lexicon, WordClass.VARIABLE.value, variables[: outline.variables])
    _draw_words(state, lexicon, WordClass.ROOM.value, rooms[: outline.rooms])
    about_person = subject < outline.people
    question = Kind.ASK_PERSON.value if about_person else Kind.ASK_OBJECT.value
    out[0, WORDING] = _draw_wording(state, question, lexicon)
    out[0, WHO if about_person else WHAT] = cells[subject]
    for index in range(len(story)):
        kind = story[index, KIND]
        out[1 + index, WORDING] = _draw_wording(state, kind, lexicon)
        for column in (WHO, WHAT, NAME):
            if HAS_FIELD[kind, column]:
                mention = story[index, column]
                out[1 + index, column] = cells[mention] if mention >= 0 else variables[~mention]
        for column in (ORIGIN, ROOM):
            if HAS_FIELD[kind, column]:
                out[1 + index, column] = rooms[story[index, column]]


@kernel
def split_of(sentences: NDArray) -> int:
    """An index into ``SPLITS``.

    The text alone decides it, whatever the costs, so no split of any dataset leaks into another.
    """
    digest = np.uint64(0)
    for index in range(len(sentences)):
        packed = 0
        for column in range(ROW):
            packed = packed << ID_BITS | sentences[index, column]
        digest = scramble(digest + np.uint64(packed))
    share = np.int64(digest % np.uint64(_SHARES))
    return int(share) if share < len(SPLITS) else 0
