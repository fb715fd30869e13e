"""Finding the sentences in lines as people type or paste them, among labels, markers and titles."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from qraq.errors import QraqError
from qraq.story.english import everyday, lexicon
from qraq.story.english.roles import Roles
from qraq.story.files import Lines
from qraq.story.problem import MAX_SENTENCES
from qraq.story.reading import try_parse, unmarked
from qraq.story.sentences import tidy
from qraq.story.spelling import key_of

_MAX_LINE = 200_000  # characters
_DECORATION = re.compile(r"\*\*|`|(?<!\w)__|__(?!\w)|[\"\u201c\u201d]")
_MARKER = re.compile(r"(?:[-*+>\u2022\u2013\u2014]\s*|[#(]?\d+[.):]\s*|#?\d+\s+|\[\d+\]\s*|\(?[a-z]\)\s)*")
_LABEL = (
    r"(?:[CEQ] ?\d+(?: ?[.:)]|(?= (?!is |was |goes |picks |drops ))|$)|Q ?[.:)]|Q$|Q(?= (?:where|which|in)\b)"
    r"|(?:context|events?|question) ?(?::|$))"
)
_OPENING_LABEL = re.compile(rf"^(?:\(?{_LABEL}\s*)+", re.IGNORECASE)
_HEADING = re.compile(r"^(?:story|problem|puzzle|example)(?: ?\d+ ?[.:]| ?:|$) ?", re.IGNORECASE)
_NOT_A_TITLE = "".join(rf"(?<!\b{title}\.)" for title in sorted(lexicon.TITLES))
_STOP = re.compile(rf"(?<=[.?!;]){_NOT_A_TITLE}(?![.?!;])(?!(?<=\d\.)\d)", re.IGNORECASE)
# A label ends a sentence whose full stop was left out, but only if words follow it: "the lab E1." is a room.
_BARE_LABEL = re.compile(
    rf"(?<=[^.?!;]) (?=(?:[CE]\d+[.:)]|Q[.:]) ?(?!{_LABEL})[^\W_]|[CE]\d+[.:)] ?\$)", re.IGNORECASE
)
_UNFINISHED = re.compile(r"(?:,|\b(?:and|the|an?|to|into|from|in|at|with|is|was|are|were|then))$")
_VERBS = lexicon.INFLECTED_VERBS.keys() | {"is", "are", "was", "were", "has", "had"}
_PREPOSITIONS = {"in", "inn", "at", "on", "to", "into", "from"}


class Line(NamedTuple):
    place: str
    text: str


def _unlisted(text: str) -> str:
    text = text.strip()
    return text[marker.end() :] if (marker := _MARKER.match(text)) else text


def cleaned(lines: Lines, source: str) -> list[Line]:
    """The lines that say something, without comments, Markdown or list markers."""
    kept: list[Line] = []
    is_numbered = False
    for number, raw in lines:
        place = f"{source}:{number}"
        if len(raw) > _MAX_LINE:
            raise QraqError(f"{place}: the line is past the limit of {_MAX_LINE:,} characters.")
        if len(kept) > 2 * MAX_SENTENCES:
            raise QraqError(f"{place}: the story is past the limit of {MAX_SENTENCES} sentences.")
        text = tidy(raw)
        if is_numbered and re.match(r"#\d", text):
            raise QraqError(
                f'{place}: "#" may number this line or strike it out; put a space after it, or drop it.'
            )
        is_numbered = is_numbered or text[:1].isdigit()
        if not re.match(r"#(?!\d)|```", text):
            if (first := re.match(r"(\d{1,4})\. ", text)) and re.search(
                rf"\w {int(first[1]) + 1}\. \S", text
            ):
                raise QraqError(
                    f"{place}: a number may end a room or open a sentence; give each its own line."
                )
            if re.search(r"[^\W_]", text := _unlisted(unmarked(_DECORATION.sub("", text)))):
                kept.append(Line(place, text))
    return kept


def _pieces(line: Line) -> Iterator[str]:
    text = _HEADING.sub("", line.text)
    parts = _BARE_LABEL.split(text) if _OPENING_LABEL.match(text) else [text]
    for before, after in pairwise(parts):
        label, word = after.split()[0], re.escape(before.rpartition(" ")[2])
        is_statement = label[0] in "Ee" and re.match(r"\S+ \S+(?: \S+)? (?:is|was) ", after)
        if is_statement or re.search(rf"\b{word} [CE]\d+[.:)]?(?: {_LABEL}|$)", text, re.IGNORECASE):
            raise QraqError(f'{line.place}: "{label}" may be a label or part of a room; add the full stops.')
    for part in parts:
        for piece in _STOP.split(part):
            if re.search(r"\w", sentence := _OPENING_LABEL.sub("", _unlisted(piece))):
                yield sentence


def _runs_on(last: str, following: str, in_paragraph: bool) -> bool:
    """Whether a line was wrapped in the middle of a sentence, and not just left without its full stop."""
    is_title = last.rpartition(" ")[2].rstrip(".").lower() in lexicon.TITLES
    if last.endswith(tuple(".?!;")) and not is_title:
        return False
    may_go_on = in_paragraph or is_title or following.startswith("and ")
    is_cut = _UNFINISHED.search(last) or not try_parse(following) or (may_go_on and not try_parse(last))
    return bool(is_cut and try_parse(f"{last} {following}"))


def _could_be_sentence(text: str, story: Roles, labels_follow: bool) -> bool:
    """Whether a line above the story may be a mistyped sentence: skipping one could drop a person."""
    written = re.findall(r"\w[\w'-]*", text)
    words = [word.lower() for word in written]
    if "$" in text or all(word in lexicon.WHY_REFUSED for word in words):
        return True
    has_stop = text.endswith((".", ";")) and len(words) > 2
    has_article = words[0] in ("the", "a", "an") and len(words) > 1
    is_headline = not (
        has_stop or text.isupper() or any(w[0].islower() for w in written if len(w) > 3 or w in _VERBS)
    )
    has_verb = not is_headline and not _VERBS.isdisjoint(words[1 + has_article :])
    subject = key_of(words[has_article])
    is_about_cast = subject in story.names | story.handled | story.located or subject in everyday.NAMES
    where = next((words[at:] for at, word in enumerate(words) if at and word in _PREPOSITIONS), [])
    if has_article and not (has_stop or has_verb or (is_about_cast and where and not is_headline)):
        return False  # "A day at the park"
    ends_in_room = any(key_of(" ".join(words[-size:])) in story.rooms for size in (1, 2) if len(words) > size)
    if ends_in_room or not story.rooms.isdisjoint(where):
        return True
    if labels_follow and has_article and not has_stop:
        return False
    if not everyday.PLACES.isdisjoint(where):
        return True
    if is_about_cast and not is_headline and len(words) > 2 and (has_stop or words[1] != "and"):
        return True
    return not labels_follow and (has_stop or "the" in where or (has_verb and not text.endswith("?")))


def sentences_of(lines: Iterable[Line]) -> list[Line]:
    """Each sentence by itself, with the place where it starts. Titles are left out."""
    above: list[Line] = []
    found: list[Line] = []
    labels_follow = in_paragraph = False
    for line in lines:
        if not found and re.match(r"title ?:", line.text, re.IGNORECASE):
            continue
        pieces = [Line(line.place, piece) for piece in _pieces(line)]
        is_labelled, earlier = bool(_OPENING_LABEL.match(line.text)), found or above
        if (
            pieces
            and earlier
            and not is_labelled
            and _runs_on(earlier[-1].text, pieces[0].text, in_paragraph)
        ):
            start = earlier.pop()
            pieces[0] = Line(start.place, f"{start.text} {pieces[0].text}")
        labels_follow = labels_follow or (not found and bool(re.match(r"C ?1\b", line.text, re.IGNORECASE)))
        in_paragraph = len(pieces) > 1
        has_begun = found or (is_labelled and pieces) or any(try_parse(piece.text) for piece in pieces)
        (found if has_begun else above).extend(pieces)
        if len(found) > MAX_SENTENCES + 1:
            break
    if not above:
        return found
    story = Roles(filter(None, (try_parse(sentence.text) for sentence in found)))
    return [line for line in above if _could_be_sentence(line.text, story, labels_follow)] + found
