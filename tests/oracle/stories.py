"""Random stories with everything in them, and a planner written from the definitions in docs/task.md."""

import random
from fractions import Fraction
from functools import cache

from qraq.story.problem import CLOSED, Problem
from qraq.story.sentences import Sentence
from qraq.story.wordings import PLAIN, Kind
from tests.brute_force import _after, readings_of

PEOPLE, OBJECTS, ROOMS = ["Ada", "Ben", "Cleo", "Dev"], ["key", "cup"], ["hall", "attic", "porch"]


def priced_story(seed):
    chance, truth = random.Random(seed), {}
    people, objects = PEOPLE[: chance.randint(3, 4)], OBJECTS[: chance.randint(0, 2)]

    def hidden(value, share=0.55):
        if not value or len(truth) == 6 or chance.random() > share:
            return value
        truth[name := f"$v{len(truth)}"] = value
        return name

    def plain(kind, *words, **fields):
        return Sentence(PLAIN[kind], *words, **fields)

    story = [plain(Kind.PLACE_PERSON, hidden(who, 0.1), room=chance.choice(ROOMS[:2])) for who in people]
    story += [plain(Kind.PLACE_OBJECT, what=what, room=chance.choice(ROOMS[:2])) for what in objects]
    state = ({}, {}, {})
    for sentence in story:
        state = _after(state, sentence, truth)
    for _ in range(chance.randint(3, 8)):
        who, other = chance.sample(people, 2)
        options = [plain(Kind.MOVE, who, origin=state[0][who], room=chance.choice(ROOMS))]
        options += [plain(Kind.GO, who, room=chance.choice(ROOMS)), plain(Kind.SWAP, who, name=other)]
        for what in objects * 2:
            options += [plain(kind, who, what) for kind in (Kind.PICK_UP, Kind.DROP)]
            options += [plain(Kind.GIVE, who, what, name=other)]
        event = chance.choice([option for option in options if _after(state, option, {})])
        state = _after(state, event, {})
        story.append(event._replace(who=hidden(who), what=hidden(event.what), name=hidden(event.name)))
    subject = chance.choice(people + objects)
    question = plain(Kind.ASK_PERSON, subject) if subject in people else plain(Kind.ASK_OBJECT, what=subject)
    prices = chance.choice([[1], [1, 2, 3, 5, 8], [1, 1, 2, 9, CLOSED]])
    return Problem(tuple(story), question, truth, costs={name: chance.choice(prices) for name in truth})


class BrutePlanner:
    """Tries every open variable in every state. ``replies`` is a frozenset of (variable, value)."""

    def __init__(self, problem):
        self.problem, self.readings = problem, readings_of(problem)
        self.costs = {
            name: cost for name, cost in zip(problem.variables, problem.prices, strict=True) if cost
        }
        self.remaining = cache(self._remaining)
        self.least_cost = cache(self._least_cost)

    def _remaining(self, replies):
        before = self.remaining(replies - {max(replies)}) if replies else self.readings
        return [reading for reading in before if replies <= reading[0].items()]

    def settled(self, replies):
        return len({answer for _, answer in self.remaining(replies)}) == 1

    def cost_of_asking(self, replies, name):
        after = [self.least_cost(replies | {(name, values[name])}) for values, _ in self.remaining(replies)]
        return self.costs[name] + Fraction(sum(after), len(after))

    def _least_cost(self, replies=frozenset()):
        if self.settled(replies):
            return 0
        return min(self.cost_of_asking(replies, name) for name in self.costs if name not in dict(replies))

    def regret(self, replies, name):
        return self.cost_of_asking(replies, name) - self.least_cost(replies) if name in self.costs else 1

    def efficiency(self, queries, answer):
        replies, regrets = frozenset(), 0
        for name in queries:
            regrets += self.regret(replies, name)
            if name in self.costs:
                replies |= {(name, self.problem.truth[name])}
        if {own for _, own in self.remaining(replies)} != {answer}:
            return 0
        return Fraction(self.least_cost()) / (self.least_cost() + regrets) if regrets else 1
