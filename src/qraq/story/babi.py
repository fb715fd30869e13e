"""The files of bAbI's tasks 1 and 2 (Weston et al., 2015), where each question is one problem."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from qraq.errors import QraqError
from qraq.story.files import Lines, each_problem
from qraq.story.problem import MAX_SENTENCES, Problem
from qraq.story.reading import read_problem, try_parse

_NUMBERED = re.compile(r"\s*(\d{1,9})\s+(.*\S)\s*")
# After the answer come the numbers of the lines that support it. An editor may have turned tabs into spaces.
_ANSWERED = re.compile(r"([^?]*\?) *(?:\t\s*([^\t]+?)(?:\s*\t[\d\s]*)?|([^\W\d]+)(?:\s+\d+)+)")


def is_answered_question(line: str) -> bool:
    """Whether a line is one that only bAbI's files have."""
    return bool((numbered := _NUMBERED.fullmatch(line)) and _ANSWERED.fullmatch(numbered[2]))


def _refuse(message: str) -> Problem:
    raise QraqError(message)


def _questions(lines: Lines, path: Path) -> Iterator[Callable[[], Problem]]:
    texts: list[str] = []
    places: list[str] = []
    last = 0
    for line_number, line in lines:
        place = f"{path}:{line_number}"
        if not (numbered := _NUMBERED.fullmatch(line)):
            if not line.lstrip().startswith("#") and (last or try_parse(line)):
                yield partial(_refuse, f"{place}: each line of a bAbI file starts with its number.")
            continue
        number, text = int(numbered[1]), numbered[2]
        if number == 1:
            texts, places = [], []
        elif number != last + 1:
            yield partial(
                _refuse, f"{place}: a line is missing, since this one is {number} and not {last + 1} or 1."
            )
        last = number
        if "?" in text:
            question, *answers = answered.groups() if (answered := _ANSWERED.fullmatch(text)) else [text]
            stated = tuple(filter(None, answers))
            yield partial(
                read_problem,
                [*texts, question],
                [*places, place, place],
                answers=stated,
                problem_id=str(line_number),
            )
        elif len(texts) <= MAX_SENTENCES:
            texts.append(text)
            places.append(place)


def read_babi(lines: Lines, path: Path) -> Iterator[Problem]:
    """A problem is known by the line of the file that its question is on."""
    return each_problem(_questions(lines, path), path)
