"""Story files, and telling them from the other kinds of file."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from qraq.errors import QraqError
from qraq.story.babi import is_answered_question, read_babi
from qraq.story.english.roles import QUESTIONS
from qraq.story.files import Lines, read_json, read_lines, read_problem_lines
from qraq.story.layout import Line, cleaned, sentences_of
from qraq.story.problem import MAX_SENTENCES, Problem
from qraq.story.reading import Stated, read_problem, try_parse
from qraq.story.vocabulary import CANNOT_TELL

_NAME = r"(?:GT|ground truth|truth|costs?)"
# A section opens a line or follows a stop. Anywhere else it must be followed by a value.
_SECTION = re.compile(
    rf"(?:^|(?<=[.?;])|(?<=[.?;] )|(?<= )(?={_NAME} ?[.:)]? ?(?:\$|answer)))"
    rf"({_NAME})(?: ?[.:)]|(?= \$| answer)|$)",
    re.IGNORECASE,
)
_ANSWER = re.compile(r"(?:^|(?<=\? ))(?:answer ?[:=]|A[:=])", re.IGNORECASE)
_VALUE = re.compile(r"(\$\w+|answer) ?(?:=|:|is\b|costs\b) ?(.+)", re.IGNORECASE)
_NEXT_VALUE = re.compile(
    r";|,(?!\d)|(?<!\bmr)(?<!\bmrs)(?<!\bms)(?<!\bdr)(?<!\bprof)\.(?: |$)| (?=\$\w+ ?=|answer ?=)",
    re.IGNORECASE,
)
_CAPTION = re.compile(
    r"\(?(?:(?:fig(?:ure|\.)?|table|example|listing) ?\d|source ?:|caption ?:|the end\W*$)", re.IGNORECASE
)


def _stated(text: str, place: str) -> Iterator[Stated]:
    for part in filter(None, map(str.strip, _NEXT_VALUE.split(text))):
        if not (match := _VALUE.fullmatch(part)):
            wanted = '"$v = Ada", "answer = kitchen" or, for a cost, "$v = 5"'
            raise QraqError(f'{place}: "{part}" cannot be read: expected {wanted}.')
        yield Stated(match[1], match[2].strip(), place)


def _answer(text: str) -> str:
    if re.fullmatch(r"can(?:not|'t| not) tell", text, re.IGNORECASE):
        return CANNOT_TELL
    return re.sub(r"(?i)^(?:in|at|on) (?=the )", "", text)


def _is_question(text: str) -> bool:
    return (parsed := try_parse(text)) is not None and parsed.acts[0].verb in QUESTIONS


def read_story(lines: Lines, source: str) -> Problem:
    story: list[Line] = []
    truth: list[Stated] = []
    costs: list[Stated] = []
    section, has_asked = "", False
    for place, line in cleaned(lines, source):
        if has_asked and _CAPTION.match(line):
            continue
        line = _ANSWER.sub("GT. answer = ", line).removesuffix("GT. answer = ")
        text, *rest = ["", section, line] if section and _VALUE.match(line) else _SECTION.split(line)
        story += [Line(place, text.strip())] if text.strip() else []
        has_asked = (
            has_asked or (bool(re.search(r"(?i)\?|\bwhere\b", text)) and len(story) > 1) or "? " in line
        )
        for section, said in zip(rest[::2], rest[1::2], strict=True):
            (costs if section.lower().startswith("cost") else truth).extend(_stated(said, place))
    sentences = sentences_of(story)
    if not sentences:
        raise QraqError(f'{source}: holds no story. One begins with, say, "Ada is in the kitchen."')
    asked = next((at for at, each in enumerate(sentences[:-1]) if _is_question(each.text)), None)
    if asked and not any(try_parse(each.text) for each in sentences[asked + 1 :]):
        place, text = sentences[asked + 1]
        raise QraqError(
            f'{place}: "{text}" follows the question, which ends a story; start a comment with "#".'
        )
    places, texts = map(list, zip(*sentences, strict=True))
    places.append(truth[0].place if truth else places[-1])
    answers = tuple(_answer(each.value) for each in truth if each.variable.lower() == "answer")
    values = [each for each in truth if each.variable.lower() != "answer"]
    return read_problem(texts, places, values, costs, answers)


def read_any(path: Path) -> Iterator[Problem]:
    """The problems of a problem file or a bAbI file, or the one problem of a story file."""
    lines = read_lines(path)
    opening: list[tuple[int, str]] = []
    for line in lines:
        opening.append(line)
        if ("?" in line[1] and not line[1].startswith("#")) or len(opening) > 2 * MAX_SENTENCES:
            break
    first, every = opening[0][1].strip() if opening else "", chain(opening, lines)
    if first == "{" or re.match(r"\[\s*(?:[{\]]|$)", first):
        yield from read_json(every, path)
    elif first.startswith("{") or ".jsonl" in path.name.lower().removesuffix(".gz")[-6:]:
        if not opening:
            raise QraqError(f"{path}: holds no problems.")
        yield from read_problem_lines(every, path)
    elif opening and is_answered_question(opening[-1][1]):
        yield from read_babi(every, path)
    else:
        yield read_story(every, str(path))
