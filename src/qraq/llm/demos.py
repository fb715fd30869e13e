"""Demonstrations of the best plan, and preference pairs, as TRL's trainers take them."""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from qraq.errors import require
from qraq.llm.prompts import Message, Prompt
from qraq.llm.reasoning import Reasoner
from qraq.oracle.solution import Solution
from qraq.simulator.records import problems
from qraq.simulator.spec import DatasetSpec
from qraq.simulator.stream import ProblemStream, derive_seed
from qraq.story.files import to_record

Row = dict[str, Any]
_ENDLESS = 1 << 40
_PATIENCE = 5000  # stories in a row that may be of no use


class Choice(NamedTuple):
    """A turn on which the best plan asks."""

    position: int  # in the messages
    reasoning: list[str]  # all but the choice itself
    best: str
    regrets: dict[str, float]  # of the worse variables that are still hidden


def _said(*lines: str) -> Message:
    return {"role": "assistant", "content": "\n".join(lines)}


def demonstrate(
    solution: Solution, prompt: Prompt, reasoning: bool
) -> tuple[list[Message], list[Choice]] | None:
    """A dialogue that follows the best plan, or ``None`` for a story past the planner's budget."""
    problem, revealed = solution.problem, 0
    messages, choices, replies = prompt.opening(problem), list[Choice](), dict[str, str]()
    slots = {name: slot for slot, name in enumerate(problem.variables)}
    reasoner = Reasoner(solution, terse=prompt.name == "short") if reasoning else None
    lines = [*reasoner.read(), reasoner.conclude(revealed)] if reasoner else []
    while relevant := int(solution.table[revealed]):
        if (plan := solution.plan(revealed)) is None:
            return None
        # Of equally good queries, a relevant one, and then the latest: it is the nearest to the answer.
        query = max(plan.best, key=lambda name: (relevant >> slots[name] & 1, slots[name]))
        worse = {name: regret for name, regret in plan.regrets.items() if regret and name not in replies}
        choices.append(Choice(len(messages), lines, query, worse))
        if reasoner and relevant != 1 << slots[query]:
            lines = [*lines[:-1], f"{lines[-1]} Asking {query} first costs least."]
        messages.append(_said(*lines, f"QUERY {query}"))
        replies[query] = solution.values[query]
        revealed |= 1 << slots[query]
        messages.append({"role": "user", "content": prompt.telling(problem, query, replies)})
        lines = [*reasoner.hear(query, replies[query]), reasoner.conclude(revealed)] if reasoner else []
    return [*messages, _said(*lines, f"ANSWER {solution.answer}")], choices


def _rows(spec: DatasetSpec, seed: int, make: Callable[[Solution], Row | None], wanted: str) -> Iterator[Row]:
    """A row for each training problem that gives one. The problem is a string, or Arrow would pad it."""
    misses = 0
    for problem in problems(ProblemStream(spec, "train", seed), _ENDLESS):
        row = make(Solution(problem))
        misses = 0 if row else misses + 1
        require(misses < _PATIENCE, spec.name, f"none of {_PATIENCE:,} stories in a row had {wanted}.")
        if row:
            yield row | {"problem": json.dumps(to_record(problem))}


def dialogues(spec: DatasetSpec, seed: int, prompt: Prompt, reasoning: bool) -> Iterator[Row]:
    def dialogue(solution: Solution) -> Row | None:
        shown = demonstrate(solution, prompt, reasoning)
        return {"messages": shown[0]} if shown else None

    return _rows(spec, seed, dialogue, "a plan within the planner's budget")


def preference_pairs(spec: DatasetSpec, seed: int, prompt: Prompt, reasoning: bool) -> Iterator[Row]:
    """For each problem, one best query against one with regret. The two replies differ in nothing else."""
    chance = random.Random(derive_seed("pairs", seed))

    def pair(solution: Solution) -> Row | None:
        messages, choices = demonstrate(solution, prompt, reasoning) or ([], [])
        if not (options := [(choice, worse) for choice in choices for worse in choice.regrets]):
            return None
        choice, worse = chance.choice(options)
        return {
            "prompt": messages[: choice.position],
            "chosen": [_said(*choice.reasoning, f"QUERY {choice.best}")],
            "rejected": [_said(*choice.reasoning, f"QUERY {worse}")],
            "regret": choice.regrets[worse],
        }

    return _rows(spec, seed, pair, "both a best query and a worse one")


def with_shots(prompt: Prompt, spec: DatasetSpec, count: int) -> Prompt:
    """The prompt after worked examples, which are the same for every problem and every seed."""
    seed = derive_seed("shots")
    for problem in islice(problems(ProblemStream(spec, "train", seed), _ENDLESS), _PATIENCE if count else 0):
        if shown := demonstrate(Solution(problem), prompt, reasoning=True):
            prompt, count = replace(prompt, shots=tuple(shown[0])), count - 1
        if not count:
            break
    require(not count, "shots", f"{spec.name} did not give that many worked examples.")
    return prompt
