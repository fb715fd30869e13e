"""Spelling out sentence rows as the words that a network reads. "The key" counts as one word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qraq.compiled import kernel
from qraq.story.arrays import WORDING, ProblemArrays
from qraq.story.vocabulary import CLASS_MASK, IDS, WordClass
from qraq.story.wordings import FIELDS, WORDINGS, Wording


def _template(wording: Wording) -> list[int]:
    """Word ids, with minus its column for each field."""
    return [IDS[token] if token.isalpha() else -1 - FIELDS.index(token[1:-1]) for token in wording.tokens]


_LENGTHS = np.array([len(wording.tokens) for wording in WORDINGS])
MAX_WORDS = int(_LENGTHS.max())
_TEMPLATES = np.array([(_template(wording) + [0] * MAX_WORDS)[:MAX_WORDS] for wording in WORDINGS], np.int32)


class Tokens(NamedTuple):
    """Shapes: N problems, S sentences after the question, L words and K variables."""

    words: NDArray[np.int32]  # [N, 1 + S, L] padded with 0
    slots: NDArray[np.int32]  # [N, 1 + S, L] which variable a word is
    shifts: NDArray[np.int32]  # [N, 1 + S, L] what its reply adds to a variable's id; 0 for other words
    holds: NDArray[np.float32]  # [N, K, S] 1 where a sentence mentions a variable


@kernel
def _spell_out(
    sentences: NDArray, variables: NDArray, values: NDArray, templates: NDArray, out: Tokens
) -> None:
    for problem in range(len(sentences)):
        for sentence in range(sentences.shape[1]):
            row = sentences[problem, sentence]
            for place in range(out.words.shape[2]):
                token = templates[row[WORDING], place]
                word = out.words[problem, sentence, place] = token if token >= 0 else row[-token]
                if word & CLASS_MASK == WordClass.VARIABLE.value:
                    slot = 0
                    while variables[problem, slot] != word:
                        slot += 1
                    out.slots[problem, sentence, place] = slot
                    out.shifts[problem, sentence, place] = values[problem, slot] - word
                    out.holds[problem, slot, sentence - 1] = 1


def spell_out(problems: ProblemArrays) -> Tokens:
    count, rows, _ = problems.sentences.shape
    words, slots, shifts = np.zeros(
        (3, count, rows, _LENGTHS[problems.sentences[..., WORDING]].max()), np.int32
    )
    tokens = Tokens(
        words, slots, shifts, np.zeros((count, problems.variables.shape[1], rows - 1), np.float32)
    )
    _spell_out(problems.sentences, problems.variables, problems.values, _TEMPLATES, tokens)
    return tokens
