"""A problem in the numbers that the search takes, with the checks that need no search."""

from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from qraq.story.arrays import ROW
from qraq.story.problem import Problem
from qraq.story.sentences import is_variable
from qraq.story.wordings import Kind


@dataclass(frozen=True)
class Numbering:
    people: list[str]
    strangers: list[str]  # the stand-ins among them
    objects: list[str]
    story: NDArray[np.int64]
    subject: int
    truth: dict[int, int]  # from variable to cell, for the values that were given
    unplaced: tuple[str, ...] = ()  # the people and objects that no sentence places

    @property
    def cells(self) -> list[str]:
        return self.people + self.objects


def number(problem: Problem) -> Numbering:
    (cast, strangers), objects = _cast(problem), _objects(problem)
    people = cast + strangers
    variables = {variable: ~index for index, variable in enumerate(problem.variables)}
    who = {name: cell for cell, name in enumerate(people)} | variables | {"": 0}
    what = {name: cell for cell, name in enumerate(objects, len(people))} | variables | {"": 0}
    rooms = {room: index for index, room in enumerate(problem.rooms)} | {"": 0}
    rows = [
        (s.kind, who[s.who], what[s.what], rooms[s.origin], rooms[s.room], who[s.name])
        for s in problem.sentences
    ]
    truth = {}
    for variable, value in problem.truth.items():
        cells, role = (what, "object") if variable in problem.object_variables else (who, "person")
        if value not in cells:
            raise problem.error(-1, f"the truth says {variable} = {value}, but the story has no such {role}.")
        truth[~variables[variable]] = cells[value]
    question = problem.question
    subject = who[question.who] if question.who else what[question.what]
    return Numbering(people, strangers, objects, np.array(rows, np.int64).reshape(-1, ROW), subject, truth)


def _cast(problem: Problem) -> tuple[list[str], list[str]]:
    """Everyone placed: those whom the story or the truth names, and stand-ins for the rest."""
    definitions = {s.who: s.name for s in reversed(problem.sentences) if s.kind == Kind.ALIAS}
    placed = [definitions.get(s.who, s.who) for s in problem.sentences if s.kind == Kind.PLACE_PERSON]
    cast = dict.fromkeys(name for name in placed if not is_variable(name))
    for index, sentence in enumerate((*problem.sentences, problem.question)):
        for name in (sentence.who, sentence.name):
            if name and not is_variable(name) and name not in cast:
                if len(cast) == len(placed):
                    raise problem.error(index, f"{name} is never placed in a room.")
                cast[name] = None
    cast |= dict.fromkeys(
        value for key, value in problem.truth.items() if key not in problem.object_variables
    )
    stand_ins = (name for n in count(1) if (name := f"Stranger{n}") not in cast)
    return list(cast)[: len(placed)], list(islice(stand_ins, max(0, len(placed) - len(cast))))


def _objects(problem: Problem) -> list[str]:
    placed = dict.fromkeys(s.what for s in problem.sentences if s.kind == Kind.PLACE_OBJECT)
    for index, sentence in enumerate((*problem.sentences, problem.question)):
        if sentence.what and not is_variable(sentence.what) and sentence.what not in placed:
            raise problem.error(index, f"the {sentence.what} is never placed in a room.")
    return list(placed)
