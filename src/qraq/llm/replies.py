"""Reading a move out of whatever a model or a person wrote."""

import re
from typing import NamedTuple

from qraq.episodes.single import SingleEpisode
from qraq.story.sentences import tidy
from qraq.story.vocabulary import CANNOT_TELL, WORDS, WordClass


class Move(NamedTuple):
    verb: str  # "query" or "answer"
    word: str


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_THOUGHT = r"(?:\w+:)?(?:think|thinking|thought|reasoning|scratchpad)\|?[>\]\u25b7]"
_THOUGHT_OPENS = _pattern(rf"(?:[<\[\u25c1]|<\|begin_of_){_THOUGHT}|<\|channel\|>analysis")
_THOUGHT_CLOSES = _pattern(rf"(?:[<\[\u25c1]/|<\|end_of_){_THOUGHT}|<\|channel\|>final<\|message\|>")
_CONTROL_TOKEN = _pattern(r"<[|\uff5c][^<>\s]{1,40}[|\uff5c]>|</?s>|<(?:eos|bos|pad|end_of_turn)>")
# Each is replaced in turn, to leave plain words.
_MARKUP = [
    (_pattern(r"\\(?:boxed|fbox|text\w*|math\w+)(?=\{)|\\[()\[\]]|</?\w+ ?/>|</\w+>|\[/\w+\]"), " "),
    (_pattern(r"~~[^~]+~~|<(?:br|b|i|u|p|em|strong|code|move|output|response)>|\\[ ,;]"), " "),
    (_pattern(r"\$\{(\w+)\}"), r"$\1"),
    (_pattern(r"[*`~\"\u201c\u201d\u2018\u00ab\u00bb\\]|(?<!\w)[_']+|(?<![_'])[_']+(?!\w)"), ""),
    (_pattern(r"[<>{}\[\]|#]|\$(?!\w)"), " "),
    (_pattern(r"^[^\w$]*\d+[.)] |^[^\w$]+|(?<![^\w)])[^\w)]+$"), ""),
]
_TAG = _pattern(r"<(?:final[_ ])?(answer|query)>\s*")
_ONLY_A_BOX = _pattern(r"^[^\w\n]{0,9}(?=\\boxed\{)")

_SHOUTED = re.compile(r"(.*)\b(QUERY|ASK|ANSWER)\b(.*)")
_QUIET = _pattern(
    r"(?:(?:so|thus|therefore|my|the|final|next|move|action)\W{1,3}){0,4}(query|ask|answer)\b(.*)"
)
_FILLER = _pattern(r"^(?:\W{0,3}\b(?:is|in|about|who|what|variable)\b)*[^\w$]*")
_REMARK = _pattern(r"(?:\(|[,:]? (?:because|since|as|to) | [-\u2013\u2014]+ )")
# A condition reaches to the end of its sentence, and a doubt to the end of its clause.
_CONDITION = _pattern(
    r"\b(?:if|unless|otherwise|else|maybe|perhaps|alternatively|example|e\.g)\b"
    r"|(?-i:\b(?:QUERY|ASK|ANSWER)\W+[\w$])"
)
_DOUBT = _pattern(
    rf"{_CONDITION.pattern}|\b(?:or|no|not|never|cannot|could|might|may|probably|either|whether|before"
    r"|instead|than|pointless|useless|\w+n't)\b"
)
_CLAUSE_ENDS = _pattern(r"[,:;\u2013\u2014\u2192]| -+ |\b(?:so|thus|therefore|hence)\b")
_CANNOT_TELL = _pattern(r"(?:i )?(?:can ?not|can't)[ _-]tell")
_NO_ROOM = _pattern(
    r"un\w+|room|none|nothing|null|na|tbd|maybe|pending|later|ambiguous|indeterminate|depends|no|not"
)


def spoken(reply: str) -> str:
    """A reply without its private reasoning and control tokens. Reasoning that never ends leaves nothing."""
    text = _THOUGHT_CLOSES.split(reply)[-1]
    return "" if _THOUGHT_OPENS.search(text) else _CONTROL_TOKEN.sub("\n", text).strip()


def read_reply(reply: str, episode: SingleEpisode) -> Move | None:
    """The one move that a reply makes. Prose around it is ignored, but two different moves make none."""
    lines = _plain_lines(reply)
    if len(lines) == 1 and (bare := _known_move(lines[0], episode)):
        return bare
    moves: list[Move | None] = []
    mentions: list[Move] = []  # "I will QUERY $v" gives way to a later command, as "I used QUERY $v" must
    in_prose = None
    for line in lines:
        has_dotted_room = any(". " in room and room in line for room in episode.game.problem.rooms)
        for sentence in [line] if has_dotted_room else re.split(r"[.!?]+ ", line):
            in_prose = None
            shouted = _SHOUTED.match(sentence)
            lead_in = _CLAUSE_ENDS.split(shouted[1])[-1].strip() if shouted else ""
            if shouted and not (_CONDITION.search(shouted[1]) or _DOUBT.search(lead_in)):
                move = _move(shouted[2], shouted[3], episode)
                if lead_in and not _QUIET.fullmatch(f"{lead_in} answer"):
                    mentions += _in_the_game([move], episode)
                elif shouted[3].strip():
                    # A command that cannot be read takes back an earlier one, and gives way to a later one.
                    moves, mentions = [*moves, move], []
            elif quiet := _QUIET.match(sentence):
                move = _move(quiet[1].lower(), quiet[2], episode)
                if quiet[2].lower().startswith(" is") or (sentence != line and quiet[2][:1] != ":"):
                    in_prose = move
                elif move:
                    moves, mentions = [*moves, move], []
    if not (moves := [*moves, *mentions]):
        return in_prose  # "The answer is the hall" is a move only as the last words of a reply with no other
    return moves[-1] if all(move == moves[-1] for move in _in_the_game(moves, episode)) else None


def _in_the_game(moves: list[Move | None], episode: SingleEpisode) -> list[Move]:
    """Queries, and answers that the story allows. Other words after ANSWER may be mere prose."""
    return [move for move in moves if move and (move.verb == "query" or episode.find_room(move.word))]


def _plain(text: str) -> str:
    text = tidy(text)
    for markup, replacement in _MARKUP:
        text = markup.sub(replacement, text)
    return " ".join(text.split())


def _plain_lines(reply: str) -> list[str]:
    lines: list[str] = []
    for raw in _TAG.sub(r"\n\1: ", spoken(reply)).splitlines():
        line = "" if re.fullmatch(r"\s*```\w*\s*", raw) else _plain(_ONLY_A_BOX.sub("answer: ", raw))
        heading = lines and (command := _QUIET.fullmatch(lines[-1])) and command[2].lower() in ("", " is")
        if line and heading and not _QUIET.match(line):
            lines[-1] += f": {line}"
        elif line:
            lines.append(line)
    return lines


def _known_move(text: str, episode: SingleEpisode) -> Move | None:
    """A variable, a room of the story, or "cannot tell"."""
    if room := _find_room(text, episode):
        return Move("answer", room)
    if re.fullmatch(r"\$\w+", text):
        names = {name.casefold(): name for name in episode.game.problem.variables}
        return Move("query", names.get(text.casefold(), text))
    return None


def _find_room(text: str, episode: SingleEpisode) -> str | None:
    # A room's own name may hold what looks like markup.
    plain = {_plain(room).casefold(): room for room in episode.game.problem.rooms}
    return episode.find_room(text) or plain.get(text.casefold().removeprefix("the "))


def _move(verb: str, argument: str, episode: SingleEpisode) -> Move | None:
    """``verb`` is in capitals if it was written so."""
    problem, whole = episode.game.problem, _plain(argument.lstrip(" :=(").removesuffix(")"))
    if inner := re.match(r"(query|answer): ?(.*)", whole, re.IGNORECASE):
        verb, whole = inner[1].lower(), inner[2]
    subject = problem.question.what or problem.question.who
    whole = re.sub(rf"(?i)^(?:the )?{re.escape(subject)} (?=is in )", "", whole)
    text, *remarks = _REMARK.split(_FILLER.sub("", whole), maxsplit=1)
    text, remark = text.strip(), "".join(remarks).casefold()
    if verb.lower() != "answer":
        name = f"${text}" if f"${text}" in problem.variables else text
        move = _known_move(name, episode)
        hedged = _DOUBT.match(remark) or any(
            other != name.casefold() for other in re.findall(r"\$\w+", remark)
        )
        return move if move and move.verb == "query" and not hedged else None
    if room := _find_room(whole, episode):
        return Move("answer", room)
    room = CANNOT_TELL if _CANNOT_TELL.fullmatch(text) else _find_room(text.removeprefix("$"), episode)
    if room:
        hedged = _DOUBT.match(remark) or any(r.casefold() in remark for r in problem.rooms if r != room)
        return None if hedged else Move("answer", room)
    # One word that could be a room is a wrong answer. Anything else is not guessed at.
    word = re.fullmatch(r"(?:the )?(\w+)", whole, re.IGNORECASE)
    if word and (
        word[1].lower() in WORDS[WordClass.ROOM] or (verb.isupper() and not _NO_ROOM.fullmatch(word[1]))
    ):
        return Move("answer", word[1])
    return None
