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
    objects: list[str]
    story: NDArray[np.int64]
    subject: int
    truth: dict[int, int]  # from variable to cell, for the values that were given

    @property
    def cells(self) -> list[str]:
        return self.people + self.objects


def number(problem: Problem) -> Numbering:
    object_variables = {sentence.what for sentence in problem.sentences if is_variable(sentence.what)}
    people, objects = _cast(problem, object_variables), _objects(problem)
    variables = {variable: ~index for index, variable in enumerate(problem.variables)}
    who = {name: cell for cell, name in enumerate(people)} | variables | {"": 0}
    what = {name: cell for cell, name in enumerate(objects, len(people))} | variables | {"": 0}
    rooms = {room: index for index, room in enumerate(problem.rooms)} | {"": 0}
    rows = [(s.kind, who[s.who], what[s.what], rooms[s.origin], rooms[s.room], who[s.name]) for s in problem.sentences]
    truth = {}
    for variable, value in problem.truth.items():
        cells, role = (what, "object") if variable in object_variables else (who, "person")
        if value not in cells:
            raise problem.error(-1, f"the truth says {variable} = {value}, but the story has no such {role}.")
        truth[~variables[variable]] = cells[value]
    question = problem.question
    subject = who[question.who] if question.who else what[question.what]
    return Numbering(people, objects, np.array(rows, np.int64).reshape(-1, ROW), subject, truth)


def _cast(problem: Problem, object_variables: set[str]) -> list[str]:
    """Everyone placed: the named, then the unseen whom the truth names, then stand-ins for the rest."""
    definitions = {s.who: s.name for s in reversed(problem.sentences) if s.kind == Kind.ALIAS}
    placed = [definitions.get(s.who, s.who) for s in problem.sentences if s.kind == Kind.PLACE_PERSON]
    cast = dict.fromkeys(name for name in placed if not is_variable(name))
    for index, sentence in enumerate((*problem.sentences, problem.question)):
        for name in (sentence.who, sentence.name):
            if name and not is_variable(name) and name not in cast:
                if len(cast) == len(placed):
                    raise problem.error(index, f"{name} is never placed in a room.")
                cast[name] = None
    cast |= dict.fromkeys(value for key, value in problem.truth.items() if key not in object_variables)
    stand_ins = (name for n in count(1) if (name := f"Stranger{n}") not in cast)
    return [*cast, *islice(stand_ins, len(placed))][: len(placed)]


def _objects(problem: Problem) -> list[str]:
    placed = dict.fromkeys(s.what for s in problem.sentences if s.kind == Kind.PLACE_OBJECT)
    for index, sentence in enumerate((*problem.sentences, problem.question)):
        if sentence.what and not is_variable(sentence.what) and sentence.what not in placed:
            raise problem.error(index, f"the {sentence.what} is never placed in a room.")
    return list(placed)
