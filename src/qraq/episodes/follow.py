"""``follow``: a way of asking that deduces nothing, and sees only the story's words and costs.

It starts at the last sentence that says where the subject is, walks forward, and asks about each hidden
mention that could be them. A swap sends it after the other person, and an object after whoever had it last.
"""

from collections.abc import Iterator, Mapping

from qraq.story.problem import Problem
from qraq.story.sentences import Sentence, is_variable
from qraq.story.wordings import Kind

_LOST = ""  # a doubt that no one variable accounts for
_MOVES = (Kind.MOVE, Kind.GO)
_TAKINGS = (Kind.PICK_UP, Kind.HOLD)


def follow(problem: Problem, replies: Mapping[str, str]) -> str | None:
    """The next query, or ``None`` to answer. If the trail leaves it unsure, it asks all that is open."""
    definitions = {s.who: s.name for s in problem.sentences if s.kind == Kind.ALIAS}
    *story, question = problem.revealing(definitions | dict(replies))
    told = {*definitions, *replies}
    askable = [name for name, cost in zip(problem.variables, problem.prices, strict=True) if cost]
    askable = [name for name in askable if name not in told]
    trail = _person(story, question.who, len(story)) if question.who else _object(story, question.what)
    unsure = False
    for doubt in trail:
        if doubt in askable:
            return doubt
        unsure = True
    return askable[0] if unsure and askable else None


def _hidden(*mentions: str) -> Iterator[str]:
    return filter(is_variable, mentions)


def _person(story: list[Sentence], person: str, stop: int) -> Iterator[str]:
    """The doubts about where a person is before sentence ``stop``, in the order that they arise."""
    for start in reversed(range(stop)):
        sentence = story[start]
        if sentence.kind == Kind.SWAP and person in (sentence.who, sentence.name):
            person = sentence.name if sentence.who == person else sentence.who
            if is_variable(person):
                yield person
                return
        elif sentence.who == person and sentence.kind in (Kind.PLACE_PERSON, *_MOVES):
            break
    else:
        yield from _hidden(*(s.who for s in story if s.kind == Kind.PLACE_PERSON))
        yield _LOST
        return
    for later in story[start + 1 : stop]:
        if later.kind in _MOVES and later.origin in ("", sentence.room):
            yield from _hidden(later.who)
        elif later.kind == Kind.SWAP:
            yield from _hidden(later.who, later.name)


def _object(story: list[Sentence], thing: str) -> Iterator[str]:
    mentions = [index for index, sentence in enumerate(story) if sentence.what == thing]
    # Saying again where an object is does not say whether someone holds it.
    mentions = mentions[:1] + [index for index in mentions[1:] if story[index].kind != Kind.PLACE_OBJECT]
    if not mentions:
        yield _LOST
        return
    start = mentions[-1]
    sentence = story[start]
    last_had = sentence.name if sentence.kind == Kind.GIVE else sentence.who
    held = sentence.kind in (Kind.GIVE, *_TAKINGS)
    yield from _hidden(last_had)
    for later in story[start + 1 :]:
        if held and later.kind in (Kind.DROP, Kind.GIVE):
            if later.who == last_had or is_variable(later.who) or is_variable(last_had):
                yield from _hidden(later.what)
        elif not held and later.kind in _TAKINGS:
            yield from _hidden(later.what)
    if last_had and not is_variable(last_had):
        yield from _person(story, last_had, len(story) if held else start)
