"""Solved problems as arrays, in the words that a given network knows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np

from qraq.oracle.solution import Solution
from qraq.story.arrays import ProblemArrays
from qraq.story.vocabulary import CANNOT_TELL, CANNOT_TELL_ID, IDS, Vocabulary, WordClass, word_id

# A batch is padded to its longest story and largest table, so these bound its memory.
_BATCH_SENTENCES = 20_000
_BATCH_STATES = 4_000_000


def _assign(
    solution: Solution, words: Sequence[str], kind: WordClass, known: Vocabulary | None
) -> dict[str, int]:
    """A word that the network knows keeps its id; any other borrows an id that the story leaves free."""
    if known is None:
        ids = (word_id(kind, index) for index in count())
        return dict(zip(words, (each for each in ids if each != CANNOT_TELL_ID), strict=False))
    available = [word for word in known.of_class(kind) if word != CANNOT_TELL]
    if len(words) > len(available):
        noun = "people" if kind == WordClass.PERSON else f"{kind.name.lower()}s"
        raise solution.problem.error(
            -2,
            f"the story has {len(words)} {noun}, but this network has embeddings for {len(available)}. "
            "A slot network takes any number.",
        )
    free = (word for word in available if word not in words)
    return {word: IDS[word if word in available else next(free)] for word in words}


def encode(solutions: Sequence[Solution], known: Vocabulary | None = None) -> ProblemArrays:
    """With no vocabulary, words are numbered as they come."""
    problems = [solution.problem for solution in solutions]
    arrays = ProblemArrays.blank(
        len(problems),
        max(len(problem.sentences) for problem in problems),
        max(len(problem.variables) for problem in problems),
        max(len(solution.answers) for solution in solutions),
    )
    for at, (solution, problem) in enumerate(zip(solutions, problems, strict=True)):
        solution.require_playable()
        variables = _assign(solution, problem.variables, WordClass.VARIABLE, known) | {"": 0}
        who = _assign(solution, solution.numbering.people, WordClass.PERSON, known) | variables
        what = _assign(solution, solution.numbering.objects, WordClass.OBJECT, known) | variables
        rooms = _assign(solution, problem.rooms, WordClass.ROOM, known) | {"": 0, CANNOT_TELL: CANNOT_TELL_ID}
        length, context = len(problem.sentences), problem.context_size
        arrays.sentences[at, : 1 + length] = [
            (s.wording, who[s.who], what[s.what], rooms[s.origin], rooms[s.room], who[s.name])
            for s in (problem.question, *problem.sentences)
        ]
        arrays.ages[at, context:length] = np.arange(length - context, 0, -1)
        for slot, variable in enumerate(problem.variables):
            arrays.variables[at, slot] = variables[variable]
            value = solution.values.get(variable, variable)  # a closed variable stays as it is
            arrays.values[at, slot] = (what if variable in problem.object_variables else who)[value]
        arrays.costs[at, : len(problem.prices)] = problem.prices
        arrays.rooms[at, : len(solution.answers)] = [rooms[room] for room in solution.answers]
        arrays.possible[at, list(map(solution.answers.index, solution.possible_answers()))] = True
        arrays.answer[at] = solution.answers.index(str(solution.answer))
        arrays.relevance[at, : len(solution.table)] = solution.table
        arrays.depth[at] = solution.depth or 0
    return arrays


def in_batches(solutions: Iterable[Solution]) -> Iterator[list[Solution]]:
    batch: list[Solution] = []
    sentences = states = 0
    for solution in solutions:
        own_sentences, own_states = len(solution.problem.sentences), len(solution.table)
        sentences, states = max(sentences, own_sentences), max(states, own_states)
        if (len(batch) + 1) * sentences > _BATCH_SENTENCES or (len(batch) + 1) * states > _BATCH_STATES:
            yield batch
            batch, sentences, states = [], own_sentences, own_states
        batch.append(solution)
    if batch:
        yield batch
