"""Splitting a sentence into words, and giving each every tag that it could have."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from qraq.story.english import everyday, lexicon

# Anything but spaces, punctuation and symbols: ``\w`` would leave out the vowel signs of many scripts.
_LETTER = r"(?-i:[^\x00-/:-@\[-`{-\xbf\xd7\xf7\u2000-\u2bff\u3000-\u303f\ufe0f\U0001f000-\U0001faff])"
_CLITIC = rf"'(?:s|re|ve|m)(?!{_LETTER})"
_TOKEN = re.compile(
    rf"\$\w+|(?:{'|'.join(lexicon.TITLES)})\.|[a-z]/[a-z]\b|[a-z]\+\+|#\d+|\d+(?:\.\d+)+|{_CLITIC}"
    rf"|{_LETTER}+(?:(?!{_CLITIC})[-_&']{_LETTER}+)*|--|\S\ufe0f?",
    re.IGNORECASE,
)
_WORD = re.compile(rf"{_LETTER}|#\d")
_PICTURE = re.compile(r"[\u2600-\u27bf\U0001f000-\U0001faff]")
_LABEL = re.compile(r"#?\d[\w.-]*|[a-z](?:-?\d+\w?)?")
_PAUSES = {",", "-", "--", "\u2013", "\u2014"}
_PHRASES = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in lexicon.PHRASES.items())
_PHRASE, _COMPOUND = (
    re.compile(re.sub(r"\n *", "", f"(?:{each})(?= )")) for each in (_PHRASES, everyday.COMPOUNDS)
)
_NOUN = frozenset({"word", "head", "sole"})
_NAME = frozenset({"name", "given", "surname"})
_NONE: frozenset[str] = frozenset()
_ONLY_PLACES = everyday.PLACES - lexicon.BASE_VERBS.keys()
_PARTICIPLES = lexicon.INFLECTED_VERBS.keys() | {"been", "come", "run", "put", "set", "let", "burst"}
_FINITE = lexicon.INFLECTED_VERBS.keys() | {"is", "was", "has", "had"}
_ORDERS = lexicon.listed("go come take get pick drop put give bring walk run move leave")
_LISTS = {
    "place": everyday.PLACES,
    "bare": everyday.BARE_PLACES,
    "furniture": everyday.FURNITURE,
    "path": everyday.PATHS,
    "screen": {"tv"},
    "title": everyday.LOWER_TITLES,
    "name": everyday.ALSO_NAMES,
    "errand": lexicon.ERRANDS,
}


class Word(NamedTuple):
    text: str
    tags: frozenset[str]
    start: int
    paused: bool  # a comma, or a word that changes nothing, comes before it


class Time(NamedTuple):
    kind: str  # a key of ``lexicon.PHRASES``
    place: int  # how many words come before it
    hours: tuple[float, float] = (0, 24)  # the earliest and the latest that it could be
    day: int = 0  # of the week


class Tagged(NamedTuple):
    words: list[Word]
    times: list[Time]


@lru_cache(maxsize=1 << 14)
def _tags(word: str, capital: bool) -> frozenset[str]:
    """What a lower-cased word could be, whatever stands beside it."""
    if word.startswith("$") and len(word) > 1:
        return frozenset({"variable"})
    if word.rstrip(".") in lexicon.TITLES:
        return frozenset({"title", "given", "surname", "word"})
    closed = lexicon.FUNCTION_WORDS.get(word, _NONE)
    if not _WORD.match(word):
        return frozenset({"name", "sole"}) if _PICTURE.match(word) else closed
    if word in lexicon.WHY_REFUSED or word in everyday.NEVER_NOUNS or "n't" in word:
        return closed
    verb = lexicon.BASE_VERBS.get(word, _NONE) | lexicon.INFLECTED_VERBS.get(word, _NONE)
    tags = closed | verb | _open_tags(word, capital, bool(closed), bool(verb))
    if word in everyday.NUMBERS or word in everyday.CROWDS:
        tags -= _NAME
    if word in everyday.NUMBERS or _LABEL.fullmatch(word):
        tags |= {"label", "head"}
    return tags | {tag for tag, words in _LISTS.items() if word in words}


def _open_tags(word: str, capital: bool, is_closed: bool, is_verb: bool) -> frozenset[str]:
    """Which parts of a name or a noun a word may be. Only a name with capitals may have several words."""
    as_name = _NAME if capital else _NONE if is_closed or is_verb else frozenset({"name"})
    if word in everyday.PLACES or word in everyday.ALSO_NOUNS or word in lexicon.BASE_VERBS:
        return _NOUN | as_name
    if is_verb or word in everyday.MODIFIERS:
        return frozenset({"word", "sole"}) | (
            {"given", "surname", "head"} if capital and word in everyday.IN_NAMES else _NONE
        )
    if is_closed and word not in everyday.IN_NAMES:
        return _NOUN if word.endswith("ing") or word == "stored" else _NONE
    if (
        word.endswith(("ly", "wise", "wards"))
        and word not in everyday.NOT_ADVERBS
        and word not in everyday.NAMES
    ):
        return frozenset({"name", "surname", "sole"} if capital else {"sole"})
    return _NOUN | (_NAME if capital else {"name", "plain"})


def _in_context(written: str, tags: frozenset[str], before: str, after: str) -> frozenset[str]:
    """The tags that only a neighbour gives or takes away."""
    word = written.lower()
    if word == "'" and not before.endswith("s"):
        return _NONE
    if word == "having" or (word == "after" and after in lexicon.GERUNDS):
        return frozenset({"after"})
    if before == "after" and word in lexicon.GERUNDS:
        return lexicon.GERUNDS[word]
    if "direction" in tags and after in ("to", "into", "onto", "in"):
        return tags | {"particle"}
    if tags & {"busy", "posture"} and before in everyday.PLACES and after not in everyday.PLACES:
        return tags - _NOUN  # "in the kitchen making tea", but "in the school reading room"
    if written.istitle() and word in everyday.MODIFIERS and (before or after in _FINITE):
        tags |= {"name"}  # "Happy is in the hall", but not "Happy, Ada and Ben go home"
    if word == "so" and after in ("is", "are", "was", "were", "does", "do", "did"):
        return frozenset({"so"})
    if before in ("has", "have", "had", "'s", "'ve") and word in ("got", "visited"):
        return tags - {"take", "enter"}  # one who has visited a room need not be in it
    if word == "one" and after == "of":
        return tags | {"one"}
    if word in ("will", "may", "can") and (after in lexicon.BASE_VERBS or after in ("be", "have")):
        return tags - {"given"} if before == "and" and written.istitle() else _NONE  # "Ada and Will go"
    return tags - {"given"} if word in ("will", "can") else tags


def _time(phrase: re.Match[str], place: int) -> Time:
    kind = next(kind for kind in lexicon.PHRASES if phrase[kind])
    if kind == "weekday":
        return Time(kind, place, day=lexicon.WEEKDAYS.index(phrase["day"]))
    if kind != "clock":
        return Time(kind, place, lexicon.HOURS.get(kind, (0, 24)))
    hour = int(phrase["hour"]) + int(phrase["minute"] or 0) / 60
    hour = {"am": hour % 12, "pm": hour % 12 + 12}.get(phrase["half"], hour)
    return Time(kind, place, (hour, hour))


def tag(text: str) -> Tagged:
    """``text`` is tidy, and without its closing mark."""
    tokens = list(_TOKEN.finditer(text))
    lowered = [*(token[0].lower() for token in tokens), ""]
    spaced, offsets = " ".join(lowered), list(accumulate((len(word) + 1 for word in lowered), initial=0))
    shouted = text.isupper()
    words: list[Word] = []
    times: list[Time] = []
    index, paused = 0, False
    while index < len(tokens):
        word, before = lowered[index], words[-1].text.lower() if words else ""
        opens_noun = not paused and before in ("the", "a", "an", "his", "my", "their")
        found = (_COMPOUND if opens_noun else _PHRASE).match(spaced, offsets[index])
        size = found[0].count(" ") + 1 if found else 1
        if found and not opens_noun and lowered[index + size] in _ONLY_PLACES:
            found, size = None, 1  # "in the morning room"
        if found and not opens_noun:
            times += [] if found["aside"] else [_time(found, len(words))]
            paused = True
        elif not found and (word in _PAUSES or word in lexicon.ASIDES):
            paused = True
        else:
            start, end = tokens[index].start(), tokens[index + size - 1].end()
            tags = _NOUN if found else _tags(word, text[start].isupper() and not shouted)
            if len(words) == 1 and lowered[index - 1] == "," and word in _ORDERS:
                tags = _NONE  # "Ben, go to the attic"
            if before == "had" and word != "got" and word in _PARTICIPLES:
                times.append(Time("past", len(words) - 1))
            tags = _in_context(text[start:end], tags, before, lowered[index + size])
            words.append(Word(text[start:end], tags, start, paused))
            paused = False
        index += size
    return Tagged(words, times)
