"""Saying why each variable matters or not, and what is best to ask."""

import numpy as np

from qraq.oracle.relevance import Scratch, find_witnesses
from qraq.oracle.solution import Solution, members, spoken
from qraq.story.problem import CLOSED

_MOST_LISTED = 8


def either(words: list[str]) -> str:
    if len(words) > _MOST_LISTED:
        words = [*words[: _MOST_LISTED - 1], f"{len(words) - _MOST_LISTED + 1} others"]
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _how_it_settles(solution: Solution, variable: int, reading: int, differing: int) -> str:
    """Replies, none of them spare, that leave the answer open until this variable's is added."""
    readings, names, cells = solution.readings, solution.problem.variables, solution.numbering.cells
    values = readings.values[:, reading]
    before = {other: values[other] for other in range(len(names)) if not differing >> other & 1}
    for other in list(before):
        fewer = {key: value for key, value in before.items() if key != other}
        if len(readings.given(fewer | {variable: values[variable]}).possible) == 1:
            before = fewer
    (answer,) = solution.room_names([readings.answers[reading]])
    settles = f"the reply {cells[values[variable]]} would settle the answer as {spoken(answer)}"
    replies = " and ".join(f"{names[other]} = {cells[value]}" for other, value in before.items())
    return f"after {replies}, {settles}" if before else settles


def explain_variables(solution: Solution) -> list[str]:
    readings, names, cells = solution.readings, solution.problem.variables, solution.numbering.cells
    witnesses = np.zeros((len(names), 3), np.int64)
    scratch = Scratch.sized(len(names), len(readings.answers))
    find_witnesses(readings.values, readings.answers, len(names), scratch, witnesses)
    relevant = members(int(solution.table[0]))
    lines = []
    for variable, name in enumerate(names):
        candidates = [cells[cell] for cell in readings.candidates(variable)]
        could_be = f"it could be {either(candidates)}"
        if solution.problem.prices[variable] == CLOSED:
            lines.append(f"{name} is closed: nobody can tell its value.")
        elif variable in relevant:
            reading, differing, _ = witnesses[variable].tolist()
            how = _how_it_settles(solution, variable, reading, differing)
            lines.append(f"{name} is relevant: {could_be}, and {how}.")
        elif len(candidates) == 1:
            lines.append(f"{name} is deducible: the story holds only if it is {candidates[0]}.")
        elif relevant:
            lines.append(
                f"{name} is irrelevant: {could_be}, but its reply is never the one that settles the answer."
            )
        else:
            lines.append(f"{name} is irrelevant: {could_be}, but the answer is the same either way.")
    return lines


def amount(cost: float) -> str:
    """A cost or a regret, which never reads as 0 unless it is."""
    return f"{cost:.2g}" if 0 < cost < 0.01 else f"{cost:.2f}".rstrip("0").rstrip(".")


def explain_plan(solution: Solution) -> list[str]:
    plan = solution.plan()
    if plan is None:
        return ["Least cost: unknown, since the story is past the planner's budget."]
    if not plan.best:
        return ["Least cost: 0, since the answer is settled."]
    lines = [f"Least cost: {amount(plan.least_cost)}, by asking {either(plan.best)} first."]
    if others := sorted((regret, name) for name, regret in plan.regrets.items() if regret):
        lines.append(f"Regrets: {', '.join(f'{name} {amount(regret)}' for regret, name in others)}")
    return lines


def explain(solution: Solution) -> str:
    problem = solution.problem
    lines = [problem.lines()[-1], f"Possible answers: {', '.join(solution.possible_answers())}"]
    lines += explain_variables(solution)
    if strangers := solution.numbering.strangers:
        lines.append(f"{', '.join(strangers)}: in the cast, but never named.")
    lines += explain_plan(solution)
    if solution.depth is not None:
        lines.append(f"Depth: {solution.depth}")
    if solution.answer is not None:
        lines.append(f"Answer: {solution.answer}")
    return "\n".join(lines)
