"""Reading sentences, true values and costs as a problem."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from qraq.errors import QraqError
from qraq.story.english.everyday import CREATURES, FURNITURE, PEOPLE
from qraq.story.english.hints import nearest_form
from qraq.story.english.narration import Narration, Told
from qraq.story.english.parsing import Parse, parse
from qraq.story.problem import CLOSED, MAX_COST, MAX_SENTENCES, Problem, without_article
from qraq.story.sentences import Sentence, is_variable, tidy, write_sentence
from qraq.story.spelling import ROLES, Spellings, Spelt, key_of, spelt
from qraq.story.wordings import CONTEXT_KINDS, OF_KIND, QUESTION_KINDS

MAX_CHARACTERS = 300
_EMPHASIS = re.compile(
    r"""(?<![\w*])[*_'"`\u2018\u201c\xab]+(?=[\w$])(.{1,300}?)(?<=[^\s_])[*_'"`\u201d\xbb]+(?!\w)"""
)
_QUESTIONS = frozenset(wording for kind in QUESTION_KINDS for wording in OF_KIND[kind])
_IN_CONTEXT = CREATURES | PEOPLE | FURNITURE | {"room"}  # what these mean depends on the other sentences
_MATHS = re.compile(r"(\$\w+)\$")


class Stated(NamedTuple):
    """Something said of a variable, and where."""

    variable: str
    value: str
    place: str


class _Alone(NamedTuple):
    """A sentence in one of the simulator's wordings, which means the same in any story."""

    sentence: Sentence
    words: frozenset[Spelt]
    is_context: bool
    is_opening: bool  # it can only come before the first event


def unmarked(text: str) -> str:
    """Tidy text without the quotation marks or emphasis around its words."""
    return _EMPHASIS.sub(r"\1", _MATHS.sub(r"\1", tidy(text)))


def _parse(text: str) -> Parse:
    if len(text) > MAX_CHARACTERS:
        raise QraqError(f'"{text[:40]}..." is past the limit of {MAX_CHARACTERS} characters for a sentence.')
    text = unmarked(text)
    try:
        return parse(text)
    except QraqError as reason:
        raise QraqError(f'"{text}" cannot be read: {reason}. Nearest form: "{nearest_form(text)}"') from None


def try_parse(text: str) -> Parse | None:
    try:
        return parse(unmarked(text)) if len(text) <= MAX_CHARACTERS else None
    except QraqError:
        return None


def _bare(text: str) -> list[str]:
    return text.rstrip(".?!; ").replace(",", " ").lower().split()


@lru_cache(maxsize=1 << 14)
def _worded(sentence: Sentence, text: str) -> Sentence | None:
    """The sentence with the id of the simulator's wording that the text is in, if there is one."""
    words = _bare(text)
    candidates = (Sentence(wording, *sentence.mentions) for wording in OF_KIND[sentence.kind])
    return next((each for each in candidates if _bare(write_sentence(each)) == words), None)


def _as_worded(told: Told) -> Sentence | None:
    return _worded(told.sentences[0], told.text) if len(told.sentences) == 1 else None


@lru_cache(maxsize=1 << 16)
def _alone(text: str) -> _Alone | None:
    """What a text says whatever surrounds it, if it is a stock wording about single words."""
    try:
        parsed = _parse(text)
        told = Narration([parsed], Spellings()).tell(parsed)
    except QraqError:
        return None
    sentence = _as_worded(told) if told.text == parsed.text else None
    if sentence is None or any(" " in word or word.lower() in _IN_CONTEXT for word in sentence.mentions):
        return None
    if sentence.name.islower() and not is_variable(sentence.name):
        return None
    words = frozenset(spelt(role, word) for role, word in zip(ROLES, sentence.mentions, strict=True) if word)
    is_opening = bool(parsed.times) or parsed.acts[0].verb in ("start_in", "lie")
    return _Alone(sentence, words, sentence.kind in CONTEXT_KINDS, is_opening)


def _read_alone(texts: Sequence[str], spellings: Spellings) -> list[Sentence] | None:
    """The quick way through a generated problem: each sentence is looked up, if none bears on another."""
    found = list(map(_alone, texts))
    if not all(found):
        return None
    sentences, words, in_context, opens = zip(*found, strict=True)
    if False in in_context and True in opens[in_context.index(False) + 1 :]:
        return None
    return list(sentences) if spellings.adopt(frozenset().union(*words)) else None


def _narrate(
    texts: Sequence[str], places: Sequence[str], spellings: Spellings
) -> tuple[list[Sentence], list[str], list[str | None]]:
    """The plain sentences, with the place and the words of each. Every fault is reported at once."""
    parses: dict[int, Parse] = {}
    faults: dict[int, str] = {}
    for index, text in enumerate(texts):
        try:
            parses[index] = _parse(text)
        except QraqError as error:
            faults[index] = str(error)
    narration = Narration(list(parses.values()), spellings)
    sentences: list[Sentence] = []
    told_at: list[str] = []
    written: list[str | None] = []
    for index, parsed in parses.items():
        try:
            told = narration.tell(parsed)
        except QraqError as reason:
            because, hint = str(reason).rstrip("."), nearest_form(parsed.text)
            offer = f' Nearest form: "{hint}"' if _bare(hint) != _bare(parsed.text) else ""
            faults[index] = f'"{parsed.text}" cannot be read: {because}.{offer}'
            continue
        worded = _as_worded(told)
        sentences += [worded] if worded else told.sentences
        told_at += [places[index]] * len(told.sentences)
        written += [None if worded else told.text] + [""] * (len(told.sentences) - 1)
    if faults:
        raise QraqError("\n".join(f"{places[index]}: {faults[index]}" for index in sorted(faults)))
    return sentences, told_at, written if any(written) else []


def read_problem(
    texts: Sequence[str],
    places: Sequence[str],
    truth: Sequence[Stated] = (),
    costs: Sequence[Stated] = (),
    answers: tuple[str, ...] = (),
    problem_id: str | int = "",
) -> Problem:
    """Read sentences that end with the question. ``places`` has one entry a text, and one for the truth."""
    _require_short(places)
    spellings = Spellings()
    sentences = _read_alone(texts, spellings)
    written: list[str | None] = []
    if sentences is None:
        sentences, told_at, written = _narrate(texts, places, spellings)
        _require_short(places := [*told_at, places[-1]])
    *story, question = sentences
    for sentence, place in zip(story, places, strict=False):
        if sentence.wording in _QUESTIONS:
            text = write_sentence(sentence)
            raise QraqError(f'{place}: "{text}" is a question; a story has one, and it comes last.')
    if question.wording not in _QUESTIONS:
        raise QraqError(f'{places[-2]}: the story must end with a question, such as "Where is Ada?"')
    values, prices = _values(truth, spellings), _prices(costs, spellings)
    return Problem(tuple(story), question, values, problem_id, tuple(places), answers, prices, tuple(written))


def _require_short(places: Sequence[str]) -> None:
    if len(places) > MAX_SENTENCES + 2:
        raise QraqError(f"{places[MAX_SENTENCES]}: the story is past the limit of {MAX_SENTENCES} sentences.")


def _variable(stated: Stated, spellings: Spellings, what: str) -> str:
    variable = spellings.variable(stated.variable) or spellings.variable(tidy(stated.variable))
    if variable is None:
        raise QraqError(
            f"{stated.place}: {what} is given for {stated.variable}, which is no variable of the story."
        )
    return variable


@lru_cache(maxsize=1 << 12)
def _value(text: str) -> str:
    return without_article(unmarked(text))


def _values(truth: Sequence[Stated], spellings: Spellings) -> dict[str, str]:
    values: dict[str, str] = {}
    for stated in truth:
        variable = _variable(stated, spellings, "a value")
        role, value = spellings.variable_roles[variable], _value(stated.value)
        is_known = (role, key_of(value)) in spellings.first
        if not is_known and (not value or is_variable(value) or (role == "person" and not _is_name(value))):
            raise QraqError(
                f'{stated.place}: {variable} stands for one {role}, which "{stated.value}" is not.'
            )
        value = spellings.spell(role, value)
        if values.setdefault(variable, value) != value:
            raise QraqError(
                f"{stated.place}: the truth gives {variable} two values: {values[variable]} and {value}."
            )
    return values


@lru_cache(maxsize=1 << 12)
def _is_name(value: str) -> bool:
    parsed = try_parse(f"$v stands for {value}")
    return parsed is not None and [phrase.text for act in parsed.acts for phrase in act.other] == [value]


def _prices(costs: Sequence[Stated], spellings: Spellings) -> dict[str, int]:
    prices: dict[str, int] = {}
    for stated in costs:
        variable = _variable(stated, spellings, "a cost")
        # Tables turn 5 into 5.0 beside a gap, and into "5" beside "closed".
        text = tidy(stated.value).lower().replace("1,000", "1000")
        whole = re.fullmatch(r"([0-9]{1,4})(?:\.0)?", text)
        if text != "closed" and not (whole and 1 <= int(whole[1]) <= MAX_COST):
            wanted = f'a whole number from 1 to {MAX_COST:,} or "closed"'
            raise QraqError(f"{stated.place}: the cost of {variable} must be {wanted}, not {stated.value}.")
        price = int(whole[1]) if whole else CLOSED
        if prices.setdefault(variable, price) != price:
            raise QraqError(f"{stated.place}: {variable} is given two costs.")
    return prices
