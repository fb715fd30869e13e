"""Who and what a story is about, and which of them it places."""

from dataclasses import dataclass
from itertools import count, islice

from qraq.story.problem import Problem
from qraq.story.sentences import is_variable
from qraq.story.slips import refuse_slips
from qraq.story.wordings import CONTEXT_KINDS, OF_KIND, Kind

_PLACING = frozenset(OF_KIND[Kind.PLACE_PERSON])


@dataclass(frozen=True)
class Cast:
    named: list[str]  # the people whom the story or the truth names
    strangers: list[str]  # stand-ins for the others, whom only an alias places
    objects: list[str]
    unplaced_people: list[str]
    unplaced_objects: list[str]
    checks: set[int]  # the sentences that say where someone is by then, and do not place them


def cast_of(problem: Problem) -> Cast:
    placed, checks = _placements(problem)
    handling = [s for s in problem.sentences if s.what and not is_variable(s.what)]
    first_mentions = {s.what: s.kind for s in reversed(handling)}
    objects = list(dict.fromkeys(s.what for s in handling))
    unplaced_objects = [thing for thing in objects if first_mentions[thing] != Kind.PLACE_OBJECT]
    if problem.question.what and problem.question.what not in objects:
        raise problem.error(-2, f"only the question mentions the {problem.question.what}.")
    if any(map(is_variable, placed)):
        named, unplaced_people = _behind_aliases(problem, placed), []
    else:
        named = list(dict.fromkeys((*placed, *problem.people)))
        unplaced_people = named[len(placed) :]
        if problem.question.who and problem.question.who not in named:
            raise problem.error(-2, f"only the question mentions {problem.question.who}.")
    stand_ins = (name for n in count(1) if (name := f"Stranger{n}") not in named)
    strangers = list(islice(stand_ins, max(0, len(placed) - len(named))))
    refuse_slips(problem, [name for name in named if name not in placed], unplaced_objects)
    return Cast(named, strangers, objects, unplaced_people, unplaced_objects, checks)


def _placements(problem: Problem) -> tuple[list[str], set[int]]:
    """The names and undefined aliases that are placed, and the sentences that only check a person's room."""
    definitions = {s.who: s.name for s in reversed(problem.sentences) if s.name and s.kind == Kind.ALIAS}
    last = max((i for i, s in enumerate(problem.sentences) if s.wording in _PLACING), default=0)
    holders: set[str] = set()
    placed, checks, met, begun = [], set(), set(), False
    for index, sentence in enumerate(problem.sentences[: last + 1]):
        kind, who = sentence.kind, definitions.get(sentence.who, sentence.who)
        if kind == Kind.PLACE_PERSON:
            if who in met:
                checks.add(index)
            else:
                placed.append(who)
                met.add(who)
        elif kind == Kind.HOLD:
            # Until the first event, a story may say what someone has and only then where they are.
            (met if is_variable(who) or begun else holders).add(who)
        elif kind not in CONTEXT_KINDS:
            met.update((who, definitions.get(sentence.name, sentence.name)), holders)
            holders, begun = set(), True
    return placed, checks


def _behind_aliases(problem: Problem, placed: list[str]) -> list[str]:
    """With an undefined alias there are as many people as placements, so a further name is refused."""
    named = dict.fromkeys(name for name in placed if not is_variable(name))
    named |= dict.fromkeys(filter(None, (*problem.people, problem.question.who)))
    for name in list(named)[len(placed) :]:
        told = enumerate((*problem.sentences, problem.question))
        index = next(i for i, sentence in told if name in (sentence.who, sentence.name))
        raise problem.error(
            index, f"{name} is never placed in a room, and no alias is left to stand for them."
        )
    named |= dict.fromkeys(
        value for key, value in problem.truth.items() if key not in problem.object_variables
    )
    return list(named)[: len(placed)]
