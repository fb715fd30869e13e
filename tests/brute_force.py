"""An oracle written from the definitions in docs/task.md. It shares only the parser with the product."""

from functools import cache
from itertools import combinations

from qraq.story.wordings import Kind


def _after(state, sentence, values):
    """The state after a sentence, or None if it does not hold."""
    rooms, things, holders = (dict(part) for part in state)
    who, what = values.get(sentence.who, sentence.who), values.get(sentence.what, sentence.what)
    match sentence.kind:
        case Kind.PLACE_PERSON if who not in rooms:
            rooms[who] = sentence.room
        case Kind.PLACE_OBJECT if what not in things:
            things[what] = sentence.room
        case Kind.ALIAS if who == sentence.name:
            pass
        case Kind.MOVE | Kind.GO if who in rooms and sentence.origin in ("", rooms[who]):
            rooms[who] = sentence.room
            things.update({thing: sentence.room for thing, holder in holders.items() if holder == who})
        case Kind.PICK_UP if who in rooms and things.get(what) == rooms[who] and what not in holders:
            holders[what] = who
        case Kind.DROP if holders.get(what) == who:
            del holders[what]
        case _:
            return None
    return rooms, things, holders


def readings_of(problem):
    """Each reading as (values, answer)."""
    everything = [*problem.sentences, problem.question]
    objects = {s.what for s in problem.sentences if s.kind == Kind.PLACE_OBJECT}
    people = {name for s in everything for name in (s.who, s.name) if name and name[0] != "$"}
    people |= {value for name, value in problem.truth.items() if any(s.who == name for s in everything)}
    placements = sum(s.kind == Kind.PLACE_PERSON for s in everything)
    if len(people) > placements:
        return []
    people |= {f"unseen{n}" for n in range(placements - len(people))}
    partial = [({}, ({}, {}, {}))]
    for sentence in problem.sentences:
        for mention, domain in ((sentence.who, people), (sentence.what, objects)):
            if mention.startswith("$") and partial and mention not in partial[0][0]:
                partial = [
                    (values | {mention: value}, state) for values, state in partial for value in domain
                ]
        partial = [(values, after) for values, state in partial if (after := _after(state, sentence, values))]
    who, what = problem.question.who, problem.question.what
    return [
        (values, rooms[who] if who else things[what])
        for values, (rooms, things, _) in partial
        if who or what in things
    ]


class BruteForce:
    def __init__(self, problem):
        self.problem, self.readings = problem, readings_of(problem)
        self.remaining = cache(self._remaining)
        self.relevant = cache(self._relevant)
        self.depth = cache(self._depth)

    def _remaining(self, replies):
        if not replies:
            return self.readings
        name, value = last = max(replies)
        return [reading for reading in self.remaining(replies - {last}) if reading[0][name] == value]

    def possible(self, replies=frozenset()):
        return sorted({answer for _, answer in self.remaining(replies)})

    def _relevant(self, replies=frozenset()):
        unasked = [name for name in self.problem.variables if name not in dict(replies)]
        return sorted(name for name in unasked if self._could_settle(replies, name, unasked))

    def _could_settle(self, replies, name, unasked):
        others = [other for other in unasked if other != name]
        for size in range(len(others) + 1):
            for asked in combinations(others, size):
                before, after = {}, {}
                for values, answer in self.remaining(replies):
                    told = tuple(values[other] for other in asked)
                    before.setdefault(told, set()).add(answer)
                    after.setdefault((told, values[name]), set()).add(answer)
                if any(len(answers) == 1 and len(before[told]) > 1 for (told, _), answers in after.items()):
                    return True
        return False

    def true_value(self, name):
        values = {values[name] for values, _ in self.remaining(frozenset(self.problem.truth.items()))}
        return values.pop() if len(values) == 1 else None

    def _depth(self, replies=frozenset()):
        depths = [0]
        for name in self.relevant(replies):
            value = self.true_value(name)
            if value is None or (rest := self.depth(replies | {(name, value)})) is None:
                return None
            depths.append(1 + rest)
        return max(depths)

    def labels(self):
        answers = self.possible(frozenset(self.problem.truth.items()))
        return {
            "answer": answers[0] if len(answers) == 1 else None,
            "possible_answers": self.possible(),
            "relevant": self.relevant(frozenset()),
            "depth": self.depth(frozenset()),
        }

    def score(self, trajectory):
        """(correct, settled, queries, good queries) for a line of trajectories.jsonl."""
        replies, good = frozenset(), 0
        for name in trajectory["queries"]:
            good += name in self.relevant(replies)
            if name in self.problem.truth:
                replies |= {(name, self.problem.truth[name])}
        correct = [trajectory["answer"]] == self.possible(frozenset(self.problem.truth.items()))
        return correct, len(self.possible(replies)) == 1, len(trajectory["queries"]), good


def rescore(problems, trajectories):
    scores = [BruteForce(problem).score(line) for problem, line in zip(problems, trajectories, strict=True)]
    asked = sum(queries for _, _, queries, _ in scores)
    return {
        "answer_accuracy": sum(c for c, _, _, _ in scores) / len(scores),
        "trajectory_accuracy": sum(c and q == g for c, _, q, g in scores) / len(scores),
        "trajectory_completeness": sum(c and s and q == g for c, s, q, g in scores) / len(scores),
        "query_accuracy": sum(good for _, _, _, good in scores) / asked if asked else None,
    }
