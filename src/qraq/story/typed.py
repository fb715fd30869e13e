"""Stories as people type or paste them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from qraq.errors import QraqError
from qraq.story.files import read_lines, read_problem_lines
from qraq.story.problem import MAX_SENTENCES, Problem, read_problem
from qraq.story.sentences import read_sentence, tidy

_MAX_LINE = 200_000  # characters
_DECORATION = re.compile(r"\*\*|`|(?<!\w)__|__(?!\w)|[\"\u201c\u201d]")
_MARKER = re.compile(r"(?:[-*+>\u2022\u2013\u2014]\s*|\(?\d+[.):]\s*|\d+\s+)*")
_LABEL = (
    r"(?:[CEQ] ?\d+(?: ?[.:)]|(?= (?!is |goes |picks |drops ))|$)|Q ?[.:)]|Q$|Q(?= (?:where|which|in)\b)"
    r"|(?:context|events?|question|story) ?(?::|$))"
)
_OPENING_LABEL = re.compile(rf"^(?:\(?{_LABEL}\s*)+", re.IGNORECASE)
# A sentence ends at its full stop, or if that was left out, at the next label.
_BOUNDARY = re.compile(r"(?<=[.?!;])|\s(?=[CE]\d+[.:)]|Q[.:] )", re.IGNORECASE)
_SECTION = re.compile(
    r"(?:^|(?<=[\s.?]))(GT|ground truth|truth|costs?)(?: ?[.:)]|(?= \$| answer)|$)", re.IGNORECASE
)
_VALUE = re.compile(r"(\$\w+|answer) ?(?:=|:|is\b) ?(.+)", re.IGNORECASE)
_NEXT_VALUE = re.compile(r";|,(?!\d)|\.(?: |$)| (?=\$\w+ ?=|answer ?=)", re.IGNORECASE)
_LIKE_A_SENTENCE = re.compile(
    r"\$|\b(?:is|goes|picks|drops)\b|\b(?:in|from|to) the\b|(?:\S+ ){3}\S+\.$", re.IGNORECASE
)


def _unmarked(text: str) -> str:
    text = text.strip()
    return text[marker.end() :] if (marker := _MARKER.match(text)) else text


def _sentences(line: str) -> Iterator[str]:
    for piece in _BOUNDARY.split(line):
        if re.search(r"\w", text := _OPENING_LABEL.sub("", _unmarked(piece))):
            yield text


def _is_readable(text: str) -> bool:
    try:
        read_sentence(text)
    except QraqError:
        return False
    return True


def _is_title(line: str, labels_follow: bool) -> bool:
    """Whether a line above the story may be skipped. One that could be a mistyped sentence may not."""
    if _OPENING_LABEL.match(line) and not re.match(r"story ?:", line, re.IGNORECASE):
        return False
    if any(map(_is_readable, _sentences(line))):
        return False
    return labels_follow or line.lower().startswith(("title:", "story:")) or not _LIKE_A_SENTENCE.search(line)


def _values(text: str, place: str) -> Iterator[tuple[str, str]]:
    for part in filter(None, map(str.strip, _NEXT_VALUE.split(text))):
        if not (match := _VALUE.fullmatch(part)):
            raise QraqError(f'{place}: "{part}" cannot be read: expected "$v = Ada" or "answer = kitchen".')
        yield match[1], match[2]


def _cleaned(lines: Iterable[tuple[int, str]], source: str) -> list[tuple[str, str]]:
    kept: list[tuple[str, str]] = []
    for number, raw in lines:
        if len(raw) > _MAX_LINE:
            raise QraqError(f"{source}:{number}: the line is past the limit of {_MAX_LINE:,} characters.")
        if len(kept) > 2 * MAX_SENTENCES:
            raise QraqError(f"{source}:{number}: the story is past the limit of {MAX_SENTENCES} sentences.")
        if not raw.lstrip().startswith(("#", "```")) and re.search(
            r"[^\W_]", line := _unmarked(_DECORATION.sub("", tidy(raw)))
        ):
            kept.append((f"{source}:{number}", line))
    return kept


def read_story(lines: Iterable[tuple[int, str]], source: str) -> Problem:
    cleaned = _cleaned(lines, source)
    labels_follow = any(re.match(r"C ?1\b", line, re.IGNORECASE) for _, line in cleaned)
    texts: list[str] = []
    places: list[str] = []
    values: list[tuple[str, str]] = []
    costs: list[tuple[str, str, str]] = []
    truth_place = section = ""
    for place, line in cleaned:
        story, *rest = ["", section, line] if section and _VALUE.match(line) else _SECTION.split(line)
        if texts or not _is_title(story, labels_follow):
            texts += _sentences(story)
            places += [place] * (len(texts) - len(places))
        for section, text in zip(rest[::2], rest[1::2], strict=True):
            if section.lower().startswith("cost"):
                costs += [(name, value, place) for name, value in _values(text, place)]
            else:
                truth_place = truth_place or place
                values += _values(text, place)
        if len(texts) > MAX_SENTENCES + 1:
            break
    if not texts:
        raise QraqError(
            f'{source}: holds no story. One begins with a sentence such as "Ada is in the kitchen."'
        )
    answers = tuple(value for name, value in values if name.lower() == "answer")
    truth_values = [(name, value) for name, value in values if name.lower() != "answer"]
    return read_problem(texts, truth_values, [*places, truth_place or places[-1]], "", answers, costs)


def read_any(path: Path) -> Iterator[Problem]:
    """The problems of a problem file, or the one problem of a story file."""
    lines = read_lines(path)
    first = list(islice(lines, 1))
    if path.suffix.lower() == ".jsonl" or any(line.lstrip().startswith("{") for _, line in first):
        yield from read_problem_lines(chain(first, lines), path)
    else:
        yield read_story(chain(first, lines), str(path))
