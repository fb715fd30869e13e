"""Splitting a sentence into words, and giving each every tag that it could have."""

import re
from functools import lru_cache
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
_PHRASE = re.compile(
    "(?:{})(?= )".format(
        "|".join(f"(?P<{time}>{pattern})" for time, pattern in lexicon.PHRASES.items()).replace(
            "\n        ", ""
        )
    )
)
_COMPOUND = re.compile("(?:{})(?= )".format(everyday.COMPOUNDS.replace("\n    ", "")))
_NOUN = frozenset({"word", "head", "sole"})
_NONE: frozenset[str] = frozenset()
# Words of the grammar that are nouns as well.
_ALSO_NOUNS = {
    "name",
    "place",
    "places",
    "room",
    "rooms",
    "location",
    "locations",
    "seats",
    "spots",
    "way",
    "home",
}
_ALSO_NOUNS |= {
    "steps",
    "leaves",
    "drops",
    "darts",
    "stores",
    "stands",
    "skates",
    "pads",
    "bolts",
    "saw",
    "hold",
}


class Word(NamedTuple):
    text: str
    tags: frozenset[str]
    start: int
    paused: bool  # a comma, or a word that changes nothing, comes before it


class Tagged(NamedTuple):
    words: list[Word]
    times: list[tuple[str, int]]  # each phrase that tells a time, and how many words come before it


@lru_cache(maxsize=1 << 14)
def _tags(word: str, capital: bool) -> frozenset[str]:
    """What a lower-cased word could be, whatever stands beside it."""
    if word.startswith("$") and len(word) > 1:
        return frozenset({"variable"})
    if word.rstrip(".") in lexicon.TITLES:
        return frozenset({"title", "given", "surname", "word"})
    closed = lexicon.FUNCTION_WORDS.get(word, _NONE)
    verb = lexicon.BASE_VERBS.get(word, _NONE) | lexicon.INFLECTED_VERBS.get(word, _NONE)
    if word in ("i", "me", "you"):
        return frozenset({"name"})
    if not _WORD.match(word):
        return frozenset({"name", "sole"}) if _PICTURE.match(word) else closed
    if (word in lexicon.WHY_REFUSED and word != "mine") or word in everyday.NEVER_NOUNS or "n't" in word:
        return closed
    tags = set(closed | verb)
    if word in everyday.ALSO_NAMES:
        tags |= {"name"} if word in ("a", "an") else _NOUN | {"name"} if word != "may" else {"name"}
    if word in everyday.PLACES or word in _ALSO_NOUNS or word in lexicon.BASE_VERBS:
        tags |= _NOUN
    elif verb or word in everyday.MODIFIERS or closed & {"posture", "holding", "direction"}:
        tags |= {"word", "sole"}
    elif not closed - {"nobiliary"} and word not in everyday.ALSO_NAMES:
        tags |= _open_tags(word, capital)
    if "head" in tags and (not closed or capital) and (capital or not verb):
        tags |= {"name", "given", "surname"} if capital else {"name"}
    elif capital and word in everyday.MODIFIERS and word in ("new", "old", "north", "south", "east", "west"):
        tags |= {"given", "surname"}
    if word in everyday.NUMBERS or word in everyday.CROWDS:
        tags -= {"name", "given"}
    if word in everyday.NUMBERS or _LABEL.fullmatch(word):
        tags |= {"label", "head"}
    for tag, words in (
        ("place", everyday.PLACES),
        ("bare", everyday.BARE_PLACES),
        ("furniture", everyday.FURNITURE),
        ("title", everyday.LOWER_TITLES),
    ):
        tags |= {tag} if word in words else set()
    return frozenset(tags)


def _open_tags(word: str, capital: bool) -> frozenset[str]:
    if word.endswith("ly") and word not in everyday.NOT_ADVERBS and word not in everyday.NAMES:
        return frozenset({"name", "surname", "sole"} if capital else {"sole"})
    return _NOUN if capital else _NOUN | {"plain"}


def _in_context(word: str, tags: frozenset[str], before: str, after: str) -> frozenset[str]:
    """The tags that only a neighbour gives or takes away."""
    if word == "having" or (word == "after" and after in lexicon.GERUNDS):
        return frozenset({"after"})
    if before == "after" and word in lexicon.GERUNDS:
        return lexicon.GERUNDS[word]
    if "direction" in tags and after in ("to", "into", "onto", "in"):
        return tags - {"direction"} | {"particle"}
    if word in ("will", "may", "can") and (after in lexicon.BASE_VERBS or after in ("be", "have")):
        return tags - {"name"}
    return tags


def tag(text: str) -> Tagged:
    """``text`` is tidy, and without its closing mark."""
    tokens = list(_TOKEN.finditer(text))
    lowered = [token[0].lower() for token in tokens]
    rest = " ".join(lowered) + " "
    shouted = text.isupper()
    words: list[Word] = []
    times: list[tuple[str, int]] = []
    index, paused = 0, False
    while index < len(tokens):
        word, before = lowered[index], words[-1].text.lower() if words else ""
        in_noun = not paused and bool(words) and before in ("the", "a", "an", "his", "my", "their")
        span = (
            _COMPOUND.match(rest)
            if words and not paused and words[-1].tags & {"determiner", "word"}
            else None
        )
        span = span if span and (in_noun or "name" not in words[-1].tags or word != "pick") else None
        phrase = None if span or in_noun else _PHRASE.match(rest)
        size = found[0].count(" ") + 1 if (found := span or phrase) else 1
        after = lowered[index + size] if index + size < len(tokens) else ""
        if phrase and (after not in everyday.PLACES or after in lexicon.BASE_VERBS):
            times += [(str(phrase.lastgroup), len(words))] if phrase.lastgroup != "aside" else []
            paused = True
        elif not span and (word in _PAUSES or word in lexicon.ASIDES):
            size, paused = 1, True
        else:
            size = size if span else 1
            start, end = tokens[index].start(), tokens[index + size - 1].end()
            tags = _NOUN if span else _tags(word, text[start].isupper() and not shouted)
            if before == "had" and word in lexicon.INFLECTED_VERBS.keys() | {"been", "come", "run", "put"}:
                times.append(("past", len(words) - 1))
            words.append(Word(text[start:end], _in_context(word, tags, before, after), start, paused))
            paused = False
        rest = rest[sum(map(len, lowered[index : index + size])) + size :]
        index += size
    return Tagged(words, times)
