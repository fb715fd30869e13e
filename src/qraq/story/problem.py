"""A story with its question and whatever is known of the truth."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from qraq.errors import QraqError
from qraq.story.sentences import Sentence, is_variable, read_sentence, tidy, write_sentence
from qraq.story.vocabulary import Vocabulary, other_words
from qraq.story.wordings import CONTEXT_KINDS, QUESTION_KINDS, WORDINGS

MAX_SENTENCES = 2000
MAX_VARIABLES = 16
MAX_COST = 1000
CLOSED = 0  # in place of a cost: nobody can tell this variable's value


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

    @cached_property
    def variables(self) -> list[str]:
        """In order of appearance."""
        mentions = (
            word for sentence in self.sentences for word in (sentence.who, sentence.what, sentence.name)
        )
        return list(dict.fromkeys(filter(is_variable, mentions)))

    @cached_property
    def prices(self) -> list[int]:
        """Each variable's cost, or ``CLOSED``."""
        return [self.costs.get(variable, 1) for variable in self.variables]

    @cached_property
    def object_variables(self) -> set[str]:
        return {sentence.what for sentence in self.sentences if is_variable(sentence.what)}

    @cached_property
    def rooms(self) -> list[str]:
        """In order of appearance."""
        mentions = (word for sentence in self.sentences for word in (sentence.origin, sentence.room))
        return list(dict.fromkeys(filter(None, mentions)))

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

    def text(self, replies: Mapping[str, str] | None = None) -> str:
        """The story and its question, a sentence a line."""
        return "\n".join(map(write_sentence, self.revealing(replies or {})))

    def plain_text(self, replies: Mapping[str, str] | None = None) -> str:
        """The same, with each sentence in its plain form."""
        return "\n".join(write_sentence(sentence.plain) for sentence in self.revealing(replies or {}))

    def in_words_of(self, known: Vocabulary) -> tuple["Problem", bool]:
        """The problem in wordings that a network knows, and whether any sentence had to be rephrased."""
        readable = _wordings_within(frozenset(known.other))
        told = (*self.sentences, self.question)
        *story, question = kept = tuple(s if s.wording in readable else s.plain for s in told)
        if kept == told:
            return self, False
        return replace(self, sentences=tuple(story), question=question), True

    def error(self, index: int, reason: str) -> QraqError:
        """An error at a sentence. Index -2 is the question and -1 the truth."""
        return QraqError(f"{self.places[index] if self.places else self.id or 'problem'}: {reason}")


@lru_cache(maxsize=16)
def _wordings_within(words: frozenset[str]) -> frozenset[int]:
    return frozenset(number for number in range(len(WORDINGS)) if words.issuperset(other_words([number])))


def read_problem(
    texts: Sequence[str],
    truth: Sequence[tuple[str, str]],
    places: Sequence[str],
    problem_id: str | int = "",
    stated_answers: tuple[str, ...] = (),
    costs: Sequence[tuple[str, object, str]] = (),
) -> Problem:
    """Read sentences that end with the question. ``places`` has one entry a text, and one for the truth.

    Each cost is a variable, what was written for it, and where.
    """
    if len(texts) > MAX_SENTENCES + 1:
        raise QraqError(f"{places[MAX_SENTENCES]}: the story is past the limit of {MAX_SENTENCES} sentences.")
    spellings = _Spellings()
    sentences = []
    for text, place in zip(texts, places, strict=False):
        try:
            sentences.append(spellings.unify(read_sentence(text)))
        except QraqError as error:
            raise QraqError(f"{place}: {error}") from None
        if sentences[-1].kind in QUESTION_KINDS and len(sentences) < len(texts):
            raise QraqError(f'{place}: "{tidy(text)}" is a question; a story has one, and it comes last.')
    if sentences[-1].kind not in QUESTION_KINDS:
        raise QraqError(f'{places[-2]}: the story must end with a question, such as "Where is Ada?"')
    try:
        values = spellings.unify_truth(truth)
    except QraqError as error:
        raise QraqError(f"{places[-1]}: {error}") from None
    *story, question = sentences
    prices = spellings.unify_costs(costs)
    return Problem(tuple(story), question, values, problem_id, tuple(places), stated_answers, prices)


def _price(given: object) -> int | None:
    """Tables turn 5 into 5.0 beside a gap, and into "5" beside "closed"."""
    text = tidy(str(given)).lower().replace("1,000", "1000")
    if text == "closed":
        return CLOSED
    whole = re.fullmatch(r"([0-9]{1,4})(?:\.0)?", text)
    return int(whole[1]) if whole and 1 <= int(whole[1]) <= MAX_COST else None


class _Spellings:
    """Gives each word the spelling that it first had, so that letter case makes no difference."""

    _ROLES = ("person", "object", "room", "room", "person")

    def __init__(self) -> None:
        self.first: dict[tuple[str, str], str] = {}
        self.variable_roles: dict[str, str] = {}

    def spell(self, role: str, word: str) -> str:
        if not is_variable(word):
            return self.first.setdefault((role, word.casefold()), word)
        word = self.first.setdefault(("variable", word.casefold()), word)
        if self.variable_roles.setdefault(word, role) != role:
            raise QraqError(f"{word} stands for a person in one place and for an object in another.")
        if len(self.variable_roles) > MAX_VARIABLES:
            raise QraqError(f"{word} takes the story past the limit of {MAX_VARIABLES} variables.")
        return word

    def unify(self, sentence: Sentence) -> Sentence:
        fields = zip(self._ROLES, sentence.mentions, strict=True)
        return Sentence(sentence.wording, *(word and self.spell(role, word) for role, word in fields))

    def unify_truth(self, truth: Sequence[tuple[str, str]]) -> dict[str, str]:
        values: dict[str, str] = {}
        for given, text in truth:
            variable = self.first.get(("variable", tidy(given).casefold()))
            if variable is None:
                raise QraqError(f"the truth gives a value to {given}, which is no variable of the story.")
            role, value = self.variable_roles[variable], without_article(tidy(text))
            if not value or is_variable(value) or (role == "person" and " " in value):
                raise QraqError(f'{variable} stands for one {role}, which "{text}" is not.')
            value = self.spell(role, value)
            if values.setdefault(variable, value) != value:
                raise QraqError(f"the truth gives {variable} two values: {values[variable]} and {value}.")
        return values

    def unify_costs(self, costs: Sequence[tuple[str, object, str]]) -> dict[str, int]:
        prices: dict[str, int] = {}
        for name, given, place in costs:
            variable = self.first.get(("variable", tidy(name).casefold()))
            if variable is None:
                raise QraqError(f"{place}: a cost is given for {name}, which is no variable of the story.")
            if (price := _price(given)) is None:
                wanted = f'a whole number from 1 to {MAX_COST:,} or "closed"'
                raise QraqError(f"{place}: the cost of {variable} must be {wanted}, not {given}.")
            if prices.setdefault(variable, price) != price:
                raise QraqError(f"{place}: {variable} is given two costs.")
        return prices


def without_article(noun: str) -> str:
    return noun[len("the ") :] if noun.lower().startswith("the ") else noun
