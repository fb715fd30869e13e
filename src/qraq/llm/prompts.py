"""Everything that is said to a language model."""

import hashlib
import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from qraq.episodes.rules import SPARE_TURNS
from qraq.errors import QraqError, require
from qraq.story.files import to_record
from qraq.story.problem import CLOSED, Problem
from qraq.story.sentences import with_article

Message = dict[str, str]

RULES = """\
Read the story and answer its question. Every sentence is true, and events happen in the order told.

Variables
- A word that starts with $ is a variable. It hides one person or one object of the story, never a room, and \
the same one wherever it appears.
- Two variables may hide the same one, and a variable may hide someone who is named elsewhere.
- Each person and object is placed in a room once, so two placements are of two different people or objects. \
A variable that places a person is an alias: it may hide someone who is named later, or never. A sentence \
such as "$u is Ada" says whom it hides.
- Someone who is named but never placed starts in a room that you are not told.

Events
- To go from one room to another, a person must be in the first. If no first room is given, it may be any.
- Two people who swap places must be in different rooms, and each ends up in the other's.
- To pick an object up, a person must be in its room, and nobody may be holding it. A held object goes \
wherever its holder does.
- To drop an object, a person must be holding it. It stays in that room.
- To give an object, a person must be holding it, and the receiver must be someone else in the same room.
- A later sentence that says where someone is, or what they have, is true at that point.
- Nothing else ever changes.

Your turns
- On each turn, either ask about one variable and be told what it hides, or give your answer, which is final.
- Asking costs 1, unless the story lists another cost for that variable. A closed variable is one that \
nobody can tell you. Asking about it, or a reply that makes no single move, costs 1 and tells you nothing.
- If the answer would still be unknown once every variable that is not closed had been told, the right \
answer is "cannot tell", and any room is wrong.
- Answer only when one answer is certain: a lucky guess earns nothing. Get there at the lowest expected \
cost, taking every way of filling in the variables that fits the story as equally likely. Do not ask what \
you can work out or do not need."""
HOW_TO_REPLY = (
    'End your reply with one line: "QUERY <variable>" to ask, "ANSWER <room>" to finish, '
    'or "ANSWER cannot tell".'
)
_TURNS = "You have {turns} turns, and running out counts as a wrong answer."
_FIELDS = ("story", "turns", "rules")
_FIELD = re.compile(r"\{(\w+)\}")


def costs_line(problem: Problem) -> str:
    """Each variable's cost, or nothing if all are 1."""
    if not problem.costs or set(problem.prices) == {1}:
        return ""
    prices = zip(problem.variables, problem.prices, strict=True)
    return "Costs: " + "; ".join(f"{name} = {'closed' if cost == CLOSED else cost}" for name, cost in prices)


@dataclass(frozen=True)
class Prompt:
    name: str
    template: str
    shots: tuple[Message, ...] = ()  # worked examples, as earlier turns of the conversation

    @property
    def digest(self) -> str:
        """Changes with the wording, so that results under two versions of a template are kept apart."""
        rules = RULES if "{rules}" in self.template else ""
        return hashlib.sha256(repr((self.template, rules, HOW_TO_REPLY, self.shots)).encode()).hexdigest()[
            :12
        ]

    def opening(self, problem: Problem) -> list[Message]:
        # The rules are said once, with the first worked example.
        template = (
            f"A new story. {_TURNS}\n\n{{story}}" if self.shots and self.name == "full" else self.template
        )
        fields = {
            "story": f"{self._story(problem)}\n{costs_line(problem)}".rstrip(),
            "turns": str(len(problem.variables) + SPARE_TURNS),
            "rules": f"{RULES}\n- {HOW_TO_REPLY}",
        }
        # Any other braces are the user's own, and the story's words are never read as fields.
        text = _FIELD.sub(lambda field: fields.get(field[1], field[0]), template)
        return [*self.shots, {"role": "user", "content": text}]

    def telling(self, problem: Problem, variable: str, replies: dict[str, str]) -> str:
        value = replies[variable]
        told = f"{variable} is {with_article(value) if variable in problem.object_variables else value}."
        return told if self.name == "short" else f"{told} The story now reads:\n\n{problem.text(replies)}"

    def _story(self, problem: Problem) -> str:
        if self.name != "short":
            return problem.text()
        # Reasoning refers to events by number, which lets a small model keep its place.
        record = to_record(problem)
        events = (f"{number} {event}" for number, event in enumerate(record["events"], 1))
        return "\n".join([" ".join(["Start:", *record["context"]]), *events, record["question"]])


FULL = Prompt("full", f"{{rules}} {_TURNS}\n\n{{story}}")
SHORT = Prompt("short", "{story}")


def load_prompt(choice: str | Path) -> Prompt:
    """``full``, ``short``, or the path of a template."""
    if choice in ("full", "short"):
        return FULL if choice == "full" else SHORT
    path = Path(str(choice))
    require(path.is_file(), "prompt", f"must be full, short or a template's file, and there is no {path}.")
    try:
        template = path.read_text("utf-8-sig").strip()
    except (OSError, UnicodeDecodeError) as error:
        raise QraqError(f"{path}: cannot be read as UTF-8 text ({error}).") from None
    for field in set(_FIELD.findall(template)) - set(_FIELDS):
        meant = get_close_matches(field.lower(), _FIELDS, 1, 0.8)
        require(not meant, str(path), f"has {{{field}}}; did you mean {{{''.join(meant)}}}?")
    require("{story}" in template, str(path), "must have {story} where the story goes.")
    return Prompt(str(path), template)
