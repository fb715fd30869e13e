"""An oracle written from the definitions in docs/task.md. It shares only the parser with the product."""

from functools import cache
from itertools import combinations, product

from qraq.story.problem import CLOSED
from qraq.story.wordings import Kind

OPENING_KINDS = (Kind.PLACE_PERSON, Kind.PLACE_OBJECT, Kind.ALIAS, Kind.HOLD)


def _after(state, sentence, values, checks=False):
    """The state after a sentence, or None if it does not hold. A holder of None is not yet decided."""
    rooms, things, holders = (dict(part) for part in state)
    who, what, name = (values.get(word, word) for word in (sentence.who, sentence.what, sentence.name))
    if what in holders and holders[what] is None:
        del holders[what]
        if sentence.kind in (Kind.HOLD, Kind.DROP, Kind.GIVE):
            holders[what], things[what] = who, rooms.get(who, things[what])
    has_it = holders.get(what) == who
    match sentence.kind:
        case Kind.PLACE_PERSON if checks and rooms.get(who) == sentence.room:
            pass
        case Kind.PLACE_PERSON if not checks and who not in rooms:
            rooms[who] = sentence.room
            if any(holder == who and things[thing] != sentence.room for thing, holder in holders.items()):
                return None
        case Kind.PLACE_OBJECT if things.setdefault(what, sentence.room) == sentence.room:
            pass
        case Kind.ALIAS if who == name:
            pass
        case Kind.MOVE | Kind.GO if who in rooms and sentence.origin in ("", rooms[who]):
            rooms[who] = sentence.room
        case Kind.SWAP if who in rooms and name in rooms and rooms[who] != rooms[name]:
            rooms[who], rooms[name] = rooms[name], rooms[who]
        case Kind.PICK_UP if who in rooms and things.get(what) == rooms[who] and what not in holders:
            holders[what] = who
        case Kind.DROP if has_it and who in rooms:
            del holders[what]
        case Kind.GIVE if has_it and who in rooms and name != who and rooms.get(name) == rooms[who]:
            holders[what] = name
        case Kind.HOLD if has_it:
            if any(holder == who and things[thing] != things[what] for thing, holder in holders.items()):
                return None
        case _:
            return None
    things.update({thing: rooms[holder] for thing, holder in holders.items() if holder in rooms})
    return rooms, things, holders


def _behind(problem, word):
    """The name that a defined alias stands for, and any other word as it is."""
    return next((s.name for s in problem.sentences if s.kind == Kind.ALIAS and s.who == word), word)


def _checks(problem, index):
    """Whether "X is in the room" is about someone whom the story has met."""
    who, earlier = _behind(problem, problem.sentences[index].who), problem.sentences[:index]
    met = {s.kind for s in earlier if who in (_behind(problem, s.who), _behind(problem, s.name))}
    if who[0] != "$" and all(s.kind in OPENING_KINDS for s in earlier):
        met -= {Kind.HOLD}
    return bool(met - {Kind.ALIAS})


def _cast(problem, placements):
    """The people, and those of them who are never placed. There is nobody if the story must be refused."""
    placed = {_behind(problem, problem.sentences[index].who) for index in placements}
    people = {name for s in problem.sentences for name in (s.who, s.name) if name and name[0] != "$"}
    if all(word[0] != "$" for word in placed):
        return people, people - placed
    people |= {problem.question.who} - {""}
    people |= {value for key, value in problem.truth.items() if key not in problem.object_variables}
    if len(people) > len(placed):
        return set(), set()
    return people | {f"unseen{n}" for n in range(len(placed) - len(people))}, set()


def _starts(problem, people, objects):
    """Every state in which these could start, with enough unnamed rooms for all to differ."""
    rooms = [*problem.rooms, *(f"elsewhere {n}" for n in range(len(people) + 2))]
    for chosen in product(rooms, repeat=len(people) + len(objects)):
        things = dict(zip(objects, chosen[len(people) :], strict=True))
        yield dict(zip(people, chosen, strict=False)), things, dict.fromkeys(objects)


def _endings(problem):
    """For each start, the values under which every sentence holds, with the room that they lead to."""
    sentences, question = problem.sentences, problem.question
    placements = [
        i for i, s in enumerate(sentences) if s.kind == Kind.PLACE_PERSON and not _checks(problem, i)
    ]
    people, unplaced = _cast(problem, placements)
    objects = {s.what: s.kind for s in reversed(sentences) if s.what and s.what[0] != "$"}
    if question.who not in people and question.what not in objects:
        return []
    loose = [thing for thing, first_mention in objects.items() if first_mention != Kind.PLACE_OBJECT]
    partial = [({}, state) for state in _starts(problem, sorted(unplaced), loose)]
    for index, sentence in enumerate(sentences):
        for mention, domain in ((sentence.who, people), (sentence.what, objects), (sentence.name, people)):
            if mention.startswith("$") and partial and mention not in partial[0][0]:
                partial = [
                    (values | {mention: value}, state)
                    for values, state in partial
                    for value in sorted(domain)
                ]
        checks = index not in placements
        partial = [
            (values, after) for values, state in partial if (after := _after(state, sentence, values, checks))
        ]
    return [
        (values, rooms[question.who] if question.who else things[question.what])
        for values, (rooms, things, _) in partial
    ]


def open_variables(problem):
    return [name for name in problem.variables if problem.costs.get(name) != CLOSED]


def readings_of(problem):
    """Each reading as (values, answer). The answer is "cannot tell" if no replies could fix the room."""
    askable, readings, rooms = open_variables(problem), {}, {}
    for values, room in _endings(problem):
        told = tuple(values[name] for name in askable)
        readings[tuple(values.values())] = values, told
        rooms.setdefault(told, set()).add(room)
    return [
        (values, min(rooms[told]) if len(rooms[told]) == 1 else "cannot tell")
        for values, told in readings.values()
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
        unasked = [name for name in open_variables(self.problem) if name not in dict(replies)]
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
            if name in self.problem.truth and name in open_variables(self.problem):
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
