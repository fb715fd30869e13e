"""One sentence, to and from text."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from qraq.errors import QraqError
from qraq.story.wordings import FIELDS, PLAIN, QUESTION_KINDS, WORDINGS, Kind, Wording

MAX_CHARACTERS = 300


class Sentence(NamedTuple):
    """A wording and the words in its fields. Fields that the wording lacks are empty."""

    wording: int
    who: str = ""
    what: str = ""
    origin: str = ""
    room: str = ""
    name: str = ""

    @property
    def kind(self) -> Kind:
        return WORDINGS[self.wording].kind

    @property
    def mentions(self) -> tuple[str, ...]:
        return self[1:]

    @property
    def plain(self) -> "Sentence":
        return self._replace(wording=PLAIN[self.kind])


def is_variable(word: str) -> bool:
    return word.startswith("$")


def with_article(thing: str) -> str:
    return thing if is_variable(thing) else f"the {thing}"


@lru_cache(maxsize=1 << 15)
def write_sentence(sentence: Sentence) -> str:
    template = WORDINGS[sentence.wording].template
    text = template.format_map(sentence._asdict() | {"what": with_article(sentence.what)})
    return text[0].upper() + text[1:] if template.startswith("{what}") else text


_VARIABLE = r"\$\w+"
_WORD = r"[^\s$,.;:?!=\"]+"
_PERSON = rf"(?!(?:the|where|who|what)(?:\s|$)){_WORD}"
# A noun never holds "the", so it cannot swallow the rest of a sentence.
_NOUN = rf"{_WORD}(?: (?!the(?:\s|$)){_WORD})*?"


def _pattern(wording: Wording) -> re.Pattern[str]:
    has_variables = wording.kind not in (Kind.PLACE_OBJECT, *QUESTION_KINDS)
    or_variable = f"|{_VARIABLE}" if has_variables else ""
    fields = {
        "{who}": _VARIABLE if wording.kind == Kind.ALIAS else _PERSON + or_variable,
        "{what}": f"the {_NOUN}{or_variable}",
        "{origin}": _NOUN,
        "{room}": _NOUN,
        "{name}": _PERSON if wording.kind == Kind.ALIAS else _PERSON + or_variable,
    }
    parts = [f"(?P<{token[1:-1]}>{fields[token]})" if token in fields else token for token in wording.tokens]
    return re.compile(" ".join(parts), re.IGNORECASE)


@lru_cache(maxsize=1)
def _readers() -> list[tuple[int, frozenset[str], re.Pattern[str]]]:
    """Longest first, so that "Where is the key now?" is not about a "key now"."""
    longest_first = sorted(range(1, len(WORDINGS)), key=lambda index: -len(WORDINGS[index].tokens))
    return [
        (index, frozenset(filter(str.isalpha, WORDINGS[index].tokens)), _pattern(WORDINGS[index]))
        for index in longest_first
    ]


def tidy(text: str) -> str:
    """Even out what never changes a meaning: Unicode forms, Markdown's escape, spacing, invisible marks."""
    text = unicodedata.normalize("NFKC", text).replace("\\$", "$").replace("\u2019", "'")
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


@lru_cache(maxsize=1 << 15)
def read_sentence(text: str) -> Sentence:
    if len(text) > MAX_CHARACTERS:
        raise QraqError(f'"{text[:40]}..." is past the limit of {MAX_CHARACTERS} characters for a sentence.')
    bare = tidy(text.replace(",", " ")).rstrip(".?!; ")
    shouted = bare.isupper()
    words = set(bare.lower().split())
    for index, literals, pattern in _readers():
        if literals <= words and (match := pattern.fullmatch(bare)):
            found = match.groupdict()
            return Sentence(index, *(_spell(field, found.get(field, ""), shouted) for field in FIELDS))
    raise QraqError(f'"{tidy(text)}" cannot be read: it fits no wording (`qraq wordings` lists them).')


def _spell(field: str, word: str, shouted: bool) -> str:
    if shouted:
        word = word.capitalize() if field in ("who", "name") else word.lower()
    return word[len("the ") :] if field == "what" and not is_variable(word) else word
