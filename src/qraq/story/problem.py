"""A story with its question and whatever is known of the truth."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain, filterfalse
from operator import attrgetter

from qraq.errors import QraqError
from qraq.story.sentences import Sentence, capitalised, is_variable, with_article, write_sentence
from qraq.story.vocabulary import Vocabulary, other_words
from qraq.story.wordings import CONTEXT_KINDS, WORDINGS

MAX_SENTENCES = 2000
MAX_VARIABLES = 16
MAX_COST = 1000
CLOSED = 0  # in place of a cost: nobody can tell this variable's value
_VARIABLE = re.compile(r"\$\w+")


@dataclass(frozen=True)
class Problem:
    """Each person, object, room and variable has one spelling throughout."""

    sentences: tuple[Sentence, ...]
    question: Sentence
    truth: Mapping[str, str] = field(default_factory=dict)
    id: str | int = field(default="", compare=False)
    # For errors: where each sentence, then the question, then the truth was written.
    places: tuple[str, ...] = field(default=(), compare=False, repr=False)
    stated_answers: tuple[str, ...] = ()  # from a story's GT line, to be checked
    costs: Mapping[str, int] = field(default_factory=dict)  # those that are stated; the others are 1
    # The user's own words for each sentence and the question, unless all are the simulator's wordings:
    # ``None`` for such a wording, and "" for a sentence that the words before it tell too.
    written: tuple[str | None, ...] = field(default=(), compare=False, repr=False)

    @cached_property
    def variables(self) -> list[str]:
        """In order of appearance."""
        return list(filter(is_variable, self._mentions(attrgetter("who", "what", "name"))))

    @cached_property
    def people(self) -> list[str]:
        """Those whom the sentences name, in order of appearance."""
        return list(filterfalse(is_variable, self._mentions(attrgetter("who", "name"))))

    def _mentions(self, fields: Callable[[Sentence], tuple[str, ...]]) -> Iterator[str]:
        return filter(None, dict.fromkeys(chain.from_iterable(map(fields, self.sentences))))

    @cached_property
    def prices(self) -> list[int]:
        """Each variable's cost, or ``CLOSED``."""
        return [self.costs.get(variable, 1) for variable in self.variables]

    @cached_property
    def object_variables(self) -> set[str]:
        return set(map(attrgetter("what"), self.sentences)).intersection(self.variables)

    @cached_property
    def rooms(self) -> list[str]:
        """In order of appearance."""
        return list(self._mentions(attrgetter("origin", "room")))

    @property
    def context_size(self) -> int:
        """How many sentences come before the first event."""
        events = (i for i, sentence in enumerate(self.sentences) if sentence.kind not in CONTEXT_KINDS)
        return next(events, len(self.sentences))

    def revealing(self, replies: Mapping[str, str]) -> list[Sentence]:
        """The sentences and the question, with each reply in place of its variable."""
        return [
            Sentence(sentence.wording, *(replies.get(word, word) for word in sentence.mentions))
            if sentence.who in replies or sentence.what in replies or sentence.name in replies
            else sentence
            for sentence in (*self.sentences, self.question)
        ]

    def lines(self, replies: Mapping[str, str] | None = None) -> list[str]:
        """Each sentence and the question as written, with the replies in; "" if the line before tells it."""
        stock = map(write_sentence, self.revealing(replies or {}))
        if not self.written:
            return list(stock)
        said = {
            variable: with_article(value) if variable in self.object_variables else value
            for variable, value in (replies or {}).items()
        }
        return [
            line
            if own is None
            else capitalised(_VARIABLE.sub(lambda found: said.get(found[0], found[0]), own))
            for line, own in zip(stock, self.written, strict=True)
        ]

    def text(self, replies: Mapping[str, str] | None = None) -> str:
        """The story and its question in the writer's own words, a sentence a line."""
        return "\n".join(filter(None, self.lines(replies)))

    def plain_text(self, replies: Mapping[str, str] | None = None) -> str:
        """The same, with each sentence in its plain form."""
        return "\n".join(write_sentence(sentence.plain) for sentence in self.revealing(replies or {}))

    def in_words_of(self, known: Vocabulary) -> tuple["Problem", bool]:
        """The problem in wordings that a network knows, and whether any sentence had to be rephrased."""
        readable = _wordings_within(frozenset(known.other))
        told = (*self.sentences, self.question)
        *story, question = kept = tuple(s if s.wording in readable else s.plain for s in told)
        if kept == told and not self.written:
            return self, False
        return replace(self, sentences=tuple(story), question=question, written=()), True

    def error(self, index: int, reason: str) -> QraqError:
        """An error at a sentence. Index -2 is the question and -1 the truth."""
        return QraqError(f"{self.places[index] if self.places else self.id or 'problem'}: {reason}")


@lru_cache(maxsize=16)
def _wordings_within(words: frozenset[str]) -> frozenset[int]:
    return frozenset(number for number in range(len(WORDINGS)) if words.issuperset(other_words([number])))


def without_article(noun: str) -> str:
    return noun[len("the ") :] if noun.lower().startswith("the ") else noun
