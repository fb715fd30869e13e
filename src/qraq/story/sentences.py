"""One plain sentence, and its text."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from qraq.story.wordings import PLAIN, WORDINGS, Kind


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
    fields = sentence._asdict() | {"what": with_article(sentence.what)}
    return capitalised(WORDINGS[sentence.wording].template.format_map(fields))


def capitalised(text: str) -> str:
    """A name keeps its spelling at the start of a sentence, but "the" does not."""
    return "T" + text[1:] if text.startswith("the ") else text


def tidy(text: str) -> str:
    """Even out what never changes a meaning: Unicode forms, Markdown's escape, spacing, invisible marks."""
    text = unicodedata.normalize("NFKC", text).replace("\\$", "$").replace("\u2019", "'")
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))
