"""One problem's readings, or the reason that it has none."""

from functools import lru_cache
from threading import get_ident

import numpy as np
from numpy.typing import NDArray

from qraq.story.arrays import KIND
from qraq.story.problem import Problem
from qraq.story.sentences import is_variable, with_article, write_sentence
from qraq.story.wordings import Kind
from qraq.world.numbering import Numbering
from qraq.world.readings import MAX_READINGS, MAX_SEARCH_STEPS, TOO_MANY_READINGS, Search, list_readings
from qraq.world.rules import FAILURES, NOWHERE


@lru_cache(maxsize=32)
def _memory(thread: int, sentences: int, cells: int) -> Search:
    """Allocating takes longer than most searches. Each thread has its own, since results are left in it."""
    return Search.sized(sentences, cells, MAX_READINGS)


def _list(numbering: Numbering, sentences: int, subject: int) -> tuple[int, int, Search]:
    people, cells = len(numbering.people), len(numbering.cells)
    search = _memory(get_ident(), 1 << sentences.bit_length(), cells)
    search.opening[:] = numbering.opening
    count, held, _ = list_readings(numbering.story[:sentences], people, cells, subject, search)
    return count, held, search


def find_readings(problem: Problem, numbering: Numbering) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Cells ``[variables, readings]``, and each reading's room: ``NOWHERE`` for "cannot tell"."""
    count, held, search = _list(numbering, len(problem.sentences), numbering.subject)
    if count == TOO_MANY_READINGS:
        raise problem.error(-2, f"the story is past the limit of {MAX_READINGS:,} readings.")
    if count < 0:
        raise problem.error(
            -2, f"finding the readings is past the limit of {MAX_SEARCH_STEPS:,} search steps."
        )
    if count == 0:
        text = write_sentence(problem.sentences[held])
        raise problem.error(held, f'"{text}" cannot hold: {_why_impossible(problem, numbering, held)}.')
    return search.values[: len(problem.variables), :count].copy(), search.answers[:count].copy()


def _why_impossible(problem: Problem, numbering: Numbering, index: int) -> str:
    sentence = problem.sentences[index]
    kind, who, what, name = sentence.kind, sentence.who, sentence.what, sentence.name
    if is_variable(what) and not numbering.objects:
        return f"the story names no object for {what} to be"
    if who and not numbering.people:
        return f"the story names nobody for {who} to be"
    if numbering.story[index, KIND] == Kind.PLACE_PERSON and is_variable(who):
        return f"nobody is left for {who} to be"
    if kind in (Kind.SWAP, Kind.GIVE) and who == name:
        return "it takes two people"
    # The one or two whose rooms the sentence depends on, if the story so far says where they are.
    concerned = {
        Kind.MOVE: [who],
        Kind.PLACE_PERSON: [who],
        Kind.PLACE_OBJECT: [what],
        Kind.PICK_UP: [who, what],
        Kind.SWAP: [who, name],
        Kind.GIVE: [who, name],
    }.get(kind, [])
    found = [_rooms_by_then(problem, numbering, index, word, word == what) for word in concerned]
    stated = {sentence.origin or sentence.room}
    if found and all(found):
        first, second = [*found, stated][:2]
        if len(first | second) == 1 if kind == Kind.SWAP else not first & second:
            clauses = (
                f"{with_article(word) if word == what else word} is in the {' or the '.join(sorted(rooms))}"
                for word, rooms in zip(concerned, found, strict=True)
            )
            return f"{' and '.join(clauses)} by then"
    return FAILURES[kind].format_map(sentence._asdict() | {"what": with_article(what)})


def _rooms_by_then(
    problem: Problem, numbering: Numbering, index: int, word: str, is_object: bool
) -> set[str]:
    """Where a person or object may be before a sentence. Empty if that is not known."""
    if is_variable(word):
        return set()
    people = numbering.people
    cell = len(people) + numbering.objects.index(word) if is_object else people.index(word)
    count, _, search = _list(numbering, index, cell)
    rooms = set(search.answers[: max(count, 0)].tolist())
    return set() if NOWHERE in rooms else {problem.rooms[room] for room in rooms}
