"""What closed variables do to a story's readings."""

from numpy.typing import NDArray

from qraq.compiled import kernel
from qraq.oracle.workspace import Planner, find_twins, take_in
from qraq.story.problem import CLOSED

UNTOLD = -1  # a reading's answer when it is "cannot tell"


@kernel
def hide_closed(values: NDArray, answers: NDArray, variables: int, costs: NDArray, planner: Planner) -> None:
    """Blank each closed variable, in place, and answer ``UNTOLD`` wherever the open ones leave a doubt.

    Readings that now look alike all stay, since each counts as equally likely. A blank variable is constant,
    so relevance and the plan pass it by.
    """
    readings = len(answers)
    for variable in range(variables):
        if costs[variable] == CLOSED:
            for reading in range(readings):
                values[variable, reading] = 0
    take_in(values, answers, variables, planner)
    find_twins(planner, readings)
    twins = planner.twins
    for reading in range(readings):
        if answers[reading] != answers[twins[reading]]:
            answers[twins[reading]] = UNTOLD
    for reading in range(readings):
        answers[reading] = answers[twins[reading]]
