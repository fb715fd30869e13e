"""One sentence as acts, before anything is known of the story around it.

The grammar sees only tags, so it parses each shape of sentence once, whatever the names in it.
"""

import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, islice
from typing import Any, NamedTuple

from lark import Lark
from lark.exceptions import UnexpectedInput

from qraq.errors import QraqError
from qraq.story.english import everyday, lexicon
from qraq.story.english.tagging import Time, Word, tag

_PHRASES = lexicon.listed(
    """name variable someone something pronoun it there relative noun item place_name direction"""
)
_SLOTS = {
    **dict.fromkeys(
        ("who", "one_person", "some_person", "subject", "pronoun_subject", "relative_subject"), "who"
    ),
    **dict.fromkeys(("other", "recipient", "one_recipient", "variable_name"), "other"),
    **dict.fromkeys(("room", "here", "outward", "next_room"), "room"),
    **dict.fromkeys(("site", "from_site"), "site"),
    **dict.fromkeys(("what", "wanted"), "what"),
    "origin": "origin",
}
_VERBS = lexicon.listed(
    """be be_with start_in lie have alias go depart leave follow echo carry find wear take receive drop give
    swap ask ask_gone"""
)
_INSIDE_PHRASES = {"word", "head", "sole", "label", "surname", "nobiliary", "possessive", "of", "in_order_to"}
_COMMA = ", "


class Phrase(NamedTuple):
    kind: str  # the rule of the grammar that it is
    start: int  # in words while only the shape is known, and then in characters
    end: int
    text: str = ""  # without its determiner
    determiner: str = ""


class Act(NamedTuple):
    """One verb with its slots. Acts that share a subject hold the same phrases."""

    verb: str
    who: tuple[Phrase, ...] = ()
    what: tuple[Phrase, ...] = ()
    other: tuple[Phrase, ...] = ()
    origin: tuple[Phrase, ...] = ()
    room: tuple[Phrase, ...] = ()
    site: tuple[Phrase, ...] = ()  # where something is taken, dropped or given

    @property
    def slots(self) -> tuple[tuple[Phrase, ...], ...]:
        return self[1:]


class Parse(NamedTuple):
    text: str
    acts: tuple[Act, ...]
    times: tuple[Time, ...]


class _Slot(NamedTuple):
    name: str
    phrases: tuple[Phrase, ...]


_Meaning = tuple[Any, ...]  # phrases, slots and acts that no rule has taken up yet


@cache
def _parser() -> tuple[Lark, frozenset[str]]:
    """The parser, and the tags that it knows. It reads words written as their tags: ``|name|word| |go| ``."""
    rules = re.sub(r"//.*", "", files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8"))
    tags = frozenset(name.lower() for name in re.findall(r"\b[A-Z_]+\b", rules)) - {"comma"}
    terminals = (
        rf"{name.upper()}: /{'' if name in _INSIDE_PHRASES else f'(?:{_COMMA})?'}\S*\|{name}\|\S* /"
        for name in sorted(tags)
    )
    grammar = "\n".join([rules, f'COMMA: "{_COMMA}"', *terminals])
    return Lark(grammar, parser="earley", lexer="dynamic", ambiguity="forest", maybe_placeholders=False), tags


def _built(rule: str, parts: _Meaning, start: int, end: int) -> _Meaning:
    if rule in _PHRASES:
        return (Phrase(rule, start, end),)
    if rule in _SLOTS:
        return (_Slot(_SLOTS[rule], parts),)
    if rule in _VERBS:
        return (Act(rule, **dict(parts)),)
    if rule == "reordered":
        return parts[-1:] + parts[:-1]
    if rule in ("told", "pronoun_clause", "relative_clause"):
        who = next(part.phrases for part in parts if isinstance(part, _Slot))
        acts = []
        for act in parts:
            if isinstance(act, Act):
                who = act.who or who
                acts.append(act._replace(who=who))
        return tuple(acts)
    return parts


@lru_cache(maxsize=1 << 12)
def _parse_shape(shape: tuple[tuple[bool, frozenset[str]], ...]) -> list[tuple[Act, ...]]:
    """A shape's meanings, but no more than two: the forest can hold exponentially many."""
    parser, known = _parser()
    written = [f"{_COMMA * paused}|{'|'.join(sorted(tags & known))}| " for paused, tags in shape]
    word_at = {}
    for index, offset in enumerate(accumulate(map(len, written), initial=0)):
        word_at[offset] = word_at[offset + len(_COMMA)] = index
    found: dict[int, list[_Meaning]] = {}

    def meanings(node: Any) -> list[_Meaning]:
        if not hasattr(node, "is_intermediate"):
            return [()]
        if id(node) not in found:
            each: dict[_Meaning, None] = {}
            for way in node.children:
                rule, span = way.rule.alias or way.rule.origin.name, (word_at[node.start], word_at[node.end])
                for left in meanings(way.left):
                    for right in meanings(way.right):
                        each[left + right if node.is_intermediate else _built(rule, left + right, *span)] = (
                            None
                        )
            found[id(node)] = list(islice(each, 2))
        return found[id(node)]

    try:
        return meanings(parser.parse("".join(written)))
    except UnexpectedInput:
        return []


def _filled(phrase: Phrase, words: list[Word], text: str) -> Phrase:
    first, last = words[phrase.start], words[phrase.end - 1]
    determined = phrase.kind == "noun" and "determiner" in first.tags and words[phrase.start + 1].text != "'s"
    start, end = words[phrase.start + determined].start, last.start + len(last.text)
    spelling = text[start:end]
    if text.isupper():
        spelling = (
            " ".join(map(str.capitalize, spelling.split())) if phrase.kind == "name" else spelling.lower()
        )
    return Phrase(phrase.kind, first.start, end, spelling, first.text.lower() * determined)


def _introduced(phrase: Phrase) -> Phrase:
    """In "her brother Ben", only the name counts."""
    words = phrase.text.split()
    for at, word in enumerate(words[:-1] if phrase.kind == "noun" else []):
        is_name = all(part.istitle() and part.isalpha() and len(part) > 1 for part in words[at + 1 :])
        if word in everyday.PEOPLE and is_name and words[-1].lower() not in everyday.PLACES:
            return phrase._replace(kind="name", text=" ".join(words[at + 1 :]), determiner="")
    return phrase


def _slot(phrases: tuple[Phrase, ...], words: list[Word], text: str) -> tuple[Phrase, ...]:
    """In "the key and map are here", the grammar cannot tell "map" from a name without its capital."""
    filled = [_introduced(_filled(phrase, words, text)) for phrase in phrases]
    return tuple(
        phrase._replace(kind="item")
        if (filled[0].kind, phrase.kind) == ("noun", "name") and phrase.text.islower()
        else phrase
        for phrase in filled
    )


def _why_unread(words: list[Word]) -> str:
    for word in words:
        key = "not" if "n't" in word.text.lower() else word.text.lower()
        if key in ("may", "will", "can") and "name" not in word.tags:
            key = "maybe"
        if key in lexicon.WHY_REFUSED and not word.tags:
            return f'"{word.text}" {lexicon.WHY_REFUSED[key]}'
    unknown = next((word.text for word in words if not word.tags), "")
    return f'"{unknown}" is outside the grammar' if unknown else "it is outside the grammar"


@lru_cache(maxsize=1 << 14)
def parse(text: str) -> Parse:
    """Parse a tidy sentence, or raise a ``QraqError`` that gives the reason alone."""
    bare = text.rstrip(".?!; ")
    words, times = tag(bare)
    shape = tuple((word.paused and index > 0, word.tags) for index, word in enumerate(words))
    meanings = _parse_shape(shape) if words and all(word.tags for word in words) else []
    if len(meanings) != 1:
        raise QraqError("it can be taken in two ways" if meanings else _why_unread(words))
    acts = meanings[0]
    asks = acts[0].verb in ("ask", "ask_gone")
    if "?" in text[len(bare) :] and not asks:
        raise QraqError("only a question of where someone or something is can be asked")
    if asks and times:
        raise QraqError("a question can only be about the end of the story")
    first_ends = max(phrase.start for slot in acts[0].slots for phrase in slot)
    if len(acts) > 1 and any(time.kind in ("opening", "past") and time.place > first_ends for time in times):
        raise QraqError("it may tell events out of order")
    filled = (Act(act.verb, *(slot and _slot(slot, words, bare) for slot in act.slots)) for act in acts)
    return Parse(text, tuple(filled), tuple(times))
