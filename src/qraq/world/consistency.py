"""One problem's readings, or the reason that it has none."""

import numpy as np
from numpy.typing import NDArray

from qraq.story.problem import Problem
from qraq.story.sentences import is_variable, with_article, write_sentence
from qraq.story.wordings import Kind
from qraq.world.numbering import Numbering
from qraq.world.readings import MAX_READINGS, MAX_SEARCH_STEPS, TOO_MANY_READINGS, Search, list_readings


def _list(numbering: Numbering, sentences: int, subject: int) -> tuple[int, int, Search]:
    people, cells = len(numbering.people), len(numbering.cells)
    search = Search.sized(sentences, cells, MAX_READINGS)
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
    who, what = sentence.who, with_article(sentence.what)
    if sentence.kind == Kind.MOVE and not is_variable(who):
        count, _, search = _list(numbering, index, numbering.people.index(who))
        rooms = sorted({problem.rooms[room] for room in search.answers[: max(count, 0)] if room >= 0})
        if rooms and sentence.origin not in rooms:
            return f"{who} is in the {' or the '.join(rooms)} by then"
    return {
        Kind.PLACE_PERSON: f"nobody is left for {who} to be"
        if is_variable(who)
        else f"{who} was placed before",
        Kind.PLACE_OBJECT: f"{what} was placed before",
        Kind.ALIAS: f"{who} stands for someone else",
        Kind.MOVE: f"{who} cannot be in the {sentence.origin} by then",
        Kind.GO: f"{who} has not been placed by then",
        Kind.PICK_UP: f"{what} is held already, or is not where {who} is",
        Kind.DROP: f"{who} cannot be holding {what} by then",
    }[sentence.kind]
