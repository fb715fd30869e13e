"""A problem in the numbers that the search takes, with the checks that need no search."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qraq.story.arrays import KIND, ORIGIN, ROOM, ROW
from qraq.story.problem import Problem
from qraq.story.wordings import Kind
from qraq.world.cast import cast_of
from qraq.world.rules import NOWHERE, UNKNOWN, UNSEEN


@dataclass(frozen=True)
class Numbering:
    people: list[str]
    strangers: list[str]  # the stand-ins among them
    objects: list[str]
    story: NDArray[np.int64]
    subject: int
    truth: dict[int, int]  # from variable to cell, for the values that were given
    opening: NDArray[np.int64]  # what each cell holds before the first sentence
    unplaced: tuple[str, ...]  # the people and objects that no sentence places

    @property
    def cells(self) -> list[str]:
        return self.people + self.objects


def number(problem: Problem) -> Numbering:
    cast = cast_of(problem)
    people, objects = cast.named + cast.strangers, cast.objects
    variables = {variable: ~index for index, variable in enumerate(problem.variables)}
    who = {name: cell for cell, name in enumerate(people)} | variables | {"": 0}
    what = {name: cell for cell, name in enumerate(objects, len(people))} | variables | {"": 0}
    rooms = {room: index for index, room in enumerate(problem.rooms)} | {"": 0}
    rows = [
        (s.kind, who[s.who], what[s.what], rooms[s.origin], rooms[s.room], who[s.name])
        for s in problem.sentences
    ]
    story = np.array(rows, np.int64).reshape(-1, ROW)
    for index in cast.checks:  # to be in a room is to go from it to itself
        story[index, KIND], story[index, ORIGIN] = Kind.MOVE, story[index, ROOM]
    opening = np.full(len(people) + len(objects), NOWHERE, np.int64)
    for name in cast.unplaced_people:
        opening[who[name]] = UNKNOWN + who[name]
    for name in cast.unplaced_objects:
        opening[what[name]] = UNSEEN
    truth = {}
    for variable, value in problem.truth.items():
        cells, role = (what, "object") if variable in problem.object_variables else (who, "person")
        if value not in cells:
            raise problem.error(-1, f"the truth says {variable} = {value}, but the story has no such {role}.")
        truth[~variables[variable]] = cells[value]
    question = problem.question
    subject = who[question.who] if question.who else what[question.what]
    unplaced = (*cast.unplaced_people, *cast.unplaced_objects)
    return Numbering(people, cast.strangers, objects, story, subject, truth, opening, unplaced)
