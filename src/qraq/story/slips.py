"""Refusing a word that nothing in the story vouches for, and so near another that it may be a slip for it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from qraq.errors import QraqError
from qraq.story.english import everyday, lexicon
from qraq.story.problem import Problem
from qraq.story.sentences import is_variable, with_article
from qraq.story.vocabulary import WORDS, WordClass

_STOCK_NAMES = frozenset(name.lower() for name in WORDS[WordClass.PERSON])  # Nia is not a slip for Pia
_INDEFINITE = ("someone", "somebody", "everyone", "everybody", "nobody")


def _parts(word: str) -> list[str]:
    return [part.rstrip(".") for part in word.casefold().removeprefix("the ").split()]


def _is_slip(first: str, second: str) -> bool:
    """Whether a letter is added, dropped or changed, or two are transposed."""
    if len(first) > len(second):
        first, second = second, first
    at = next(
        (i for i, (one, other) in enumerate(zip(first, second, strict=False)) if one != other), len(first)
    )
    if not second[at : at + 1].isalpha() and not first[at : at + 1].isalpha():
        return False
    if len(first) < len(second):
        return first[at:] == second[at + 1 :]
    return first[at + 1 :] == second[at + 1 :] or first[at:] == second[at : at + 2][::-1] + second[at + 2 :]


def _may_be(suspect: str, other: str) -> bool:
    """Whether two words may be one, mistyped or shortened: "Adda" and "Ada", "ball" and "red ball"."""
    if {suspect.lower(), other.lower()} <= _STOCK_NAMES:
        return False
    shorter, longer = sorted((_parts(suspect), _parts(other)), key=len)
    if len(shorter) < len(longer) and shorter in (longer[: len(shorter)], longer[-len(shorter) :]):
        return True
    differing = [pair for pair in zip(shorter, longer, strict=False) if pair[0] != pair[1]]
    # "Mr Smith" is not "Mrs Smith", nor "box A" "box B".
    if differing and all({*pair} <= lexicon.TITLES or max(map(len, pair)) == 1 for pair in differing):
        return False
    return _is_slip(" ".join(shorter), " ".join(longer))


@lru_cache(maxsize=1 << 12)
def _traces(word: str) -> frozenset[str]:
    """Two words that ``_may_be`` one share some of these, so no other pairs need comparing."""
    parts = _parts(word)
    whole = " ".join(parts)
    return frozenset([whole, *(whole[:at] + whole[at + 1 :] for at in range(len(whole)))])


def _neighbours(suspects: list[str], words: Iterable[str]) -> Iterator[tuple[str, str]]:
    near: dict[str, list[str]] = {}
    within: dict[str, list[str]] = {}
    for word in words:
        for trace in _traces(word):
            near.setdefault(trace, []).append(word)
        for end in _ends(word):
            within.setdefault(end, []).append(word)
    for suspect in suspects:
        found = [
            other for trace in (*sorted(_traces(suspect)), *_ends(suspect)) for other in near.get(trace, ())
        ]
        for other in dict.fromkeys((*found, *within.get(" ".join(_parts(suspect)), ()))):
            if other != suspect and _may_be(suspect, other):
                yield suspect, other


def _ends(word: str) -> list[str]:
    parts = _parts(word)
    return [" ".join(end) for size in range(1, len(parts)) for end in (parts[:size], parts[-size:])]


def _refuse_mistyped_rooms(problem: Problem) -> None:
    """A word that is used once and is no known place may be a slip for a known one, as "kitchn" is."""
    if everyday.PLACES.issuperset(problem.rooms):
        return
    known = [room for room in problem.rooms if _parts(room)[-1] in everyday.PLACES]
    uses = Counter(room for s in problem.sentences for room in (s.origin, s.room))
    suspects = [room for room in problem.rooms if uses[room] == 1 and _parts(room)[-1] not in everyday.PLACES]
    for suspect, other in _neighbours(suspects, known):
        if _is_slip(suspect.casefold(), other.casefold()):
            index = next(i for i, s in enumerate(problem.sentences) if suspect in (s.origin, s.room))
            raise problem.error(index, f"no other sentence has the {suspect}. Did you mean the {other}?")


def refuse_slips(problem: Problem, people: list[str], objects: list[str]) -> None:
    """``people`` and ``objects`` are those that no sentence places by name."""
    _refuse_mistyped_rooms(problem)
    is_stock = not people or _STOCK_NAMES.issuperset(map(str.lower, (*people, *problem.people)))
    if is_stock and not objects and not problem.written:
        return
    told = (*problem.sentences, problem.question)
    first_person = {word: i for i, s in reversed(list(enumerate(told))) for word in (s.who, s.name)}
    first_object = {s.what: i for i, s in reversed(list(enumerate(told)))}
    # A placed name that opens with an unknown word may be a stray word and then another name.
    known = everyday.NAMES | lexicon.TITLES | everyday.LOWER_TITLES
    strays = [
        n
        for n in first_person
        if (rest := n.partition(" ")[2]) in first_person and rest and _parts(n)[0] not in known
    ]
    named = [name for name in people if name in first_person]
    faults = []
    for suspects, first, show in ((named + strays, first_person, str), (objects, first_object, with_article)):
        words = [word for word in first if word and not is_variable(word)]
        pairs = sorted(_neighbours(suspects, words), key=lambda pair: first[pair[0]] < first[pair[1]])
        for suspect, other in pairs[:1]:
            advice = f"Did you mean {show(other)}? If they differ, say at the start where each is."
            faults.append(problem.error(first[suspect], f"{show(suspect)} is never placed. {advice}"))
    for name, other in _neighbours(named, _INDEFINITE):
        faults.append(problem.error(first_person[name], f'{name} is never placed. Did you mean "{other}"?'))
    for value, other in _neighbours([name for name in people if name not in first_person], named):
        faults.append(
            problem.error(-1, f"the truth names {value}, whom the story does not. Did you mean {other}?")
        )
    if faults:
        raise QraqError("\n".join(map(str, faults)))
