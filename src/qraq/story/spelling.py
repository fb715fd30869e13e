"""One spelling for each word of a story, so that letter case, hyphens and the like make no difference."""

import re
from functools import lru_cache

from qraq.errors import QraqError
from qraq.story.problem import MAX_VARIABLES
from qraq.story.sentences import is_variable

ROLES = ("person", "object", "room", "room", "person")  # of each field


@lru_cache(maxsize=1 << 14)
def key_of(word: str) -> str:
    """What the spellings of one word share: "Back-yard" is "backyard", but "room 1-2" is not "room 12"."""
    if is_variable(word):
        return word.casefold()
    return re.sub(r"(?<!\d)[-_.' #]|[-_.' #](?!\d)", "", word.casefold().removeprefix("the "))


Spelt = tuple[str, str, str]  # a word's role, its key and the word


@lru_cache(maxsize=1 << 14)
def spelt(role: str, word: str) -> Spelt:
    """The same tuple each time, which sets compare faster than an equal one."""
    return role, key_of(word), word


class Spellings:
    """Gives each word the spelling that it first had, and each variable one role."""

    def __init__(self) -> None:
        self.first: dict[tuple[str, str], str] = {}
        self.variable_roles: dict[str, str] = {}

    def spell(self, role: str, word: str) -> str:
        if not is_variable(word):
            return self.first.setdefault((role, key_of(word)), word)
        word = self.first.setdefault(("variable", key_of(word)), word)
        if self.variable_roles.setdefault(word, role) != role:
            raise QraqError(f"{word} stands for a person in one place and for an object in another.")
        if len(self.variable_roles) > MAX_VARIABLES:
            del self.variable_roles[word]
            raise QraqError(f"{word} takes the story past the limit of {MAX_VARIABLES} variables.")
        return word

    def adopt(self, words: frozenset[Spelt]) -> bool:
        """Take a whole story's words at once, unless ``spell`` would change or refuse any of them."""
        roles = {word: role for role, key, word in words if key[0] == "$"}
        if len({key for _, key, _ in words}) < len(words) or len(roles) > MAX_VARIABLES:
            return False
        self.first = {("variable" if word in roles else role, key): word for role, key, word in words}
        self.variable_roles = roles
        return True

    def variable(self, written: str) -> str | None:
        return self.first.get(("variable", key_of(written)))
