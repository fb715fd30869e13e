"""An episode as a conversation: the prompt, reading a reply, and what is said back."""

import re
from typing import Any, NamedTuple

from qraq.episodes.single import SingleEpisode
from qraq.story.sentences import tidy, with_article

_HOW_TO_REPLY = 'End your reply with one line: "QUERY <variable>" to ask, or "ANSWER <room>" to finish.'
_INSTRUCTIONS = f"""\
Read the story and answer its question. A word that starts with $ is a variable: it hides one person or \
object, the same one throughout, and two variables may hide the same one. Each person is placed once, every \
sentence is true, and a held object moves with its holder. Ask about a variable only if you need it, and \
answer as soon as the answer is certain.
{_HOW_TO_REPLY}"""

_COMMAND = re.compile(r"(query|ask|(?:final )?answer)\b ?:? ?(.+)", re.IGNORECASE)
_VARIABLE = re.compile(r"\$\w+")


class Step(NamedTuple):
    message: str
    reward: float
    done: bool


def read_reply(reply: str, episode: SingleEpisode) -> tuple[str, str] | None:
    """``("query", variable)`` or ``("answer", room)``. A reply that hedges between moves is unreadable."""
    spoken = reply.rpartition("</think>")[2]
    lines = [line for raw in spoken.splitlines() if (line := tidy(re.sub(r"[*`\"]", "", raw)).rstrip(".?! "))]
    commands = [(match[1].lower(), match[2]) for line in lines if (match := _COMMAND.fullmatch(line))]
    if not commands and len(lines) == 1:
        commands = [("answer" if episode.find_room(lines[0]) else "query", lines[0])]
    moves = {_move(verb, argument, episode) for verb, argument in commands}
    return moves.pop() if len(moves) == 1 else None


def _move(verb: str, argument: str, episode: SingleEpisode) -> tuple[str, str] | None:
    argument = argument.removeprefix("<").removesuffix(">")
    if not verb.endswith("answer"):
        return ("query", argument) if _VARIABLE.fullmatch(argument) else None
    if room := episode.find_room(argument):
        return "answer", room
    # One unknown word is a wrong answer. Anything longer may be a hedge or a sentence, and is not guessed at.
    return (
        ("answer", argument)
        if re.fullmatch(r"(?:the )?\w+", argument, re.IGNORECASE) and argument != "room"
        else None
    )


class Dialogue(SingleEpisode):
    """Show ``prompt``, then pass each reply to ``step`` until it is done."""

    @property
    def prompt(self) -> str:
        return f"{_INSTRUCTIONS} You have {self.turns_left} turns.\n\n{self.game.problem.text(self.replies)}"

    def step(self, reply: str) -> Step:
        move = read_reply(reply, self)
        if move is None:
            reward, message = self.waste_turn(), f"That reply could not be read. {_HOW_TO_REPLY}"
        elif move[0] == "answer":
            reward = self.answer(move[1])
            message = "Right." if self.outcome.correct else "Wrong."
        else:
            reward, message = self._tell(move[1])
        if self.done and self.answered is None:
            message = "You are out of turns."
        return Step(message, reward, self.done)

    def _tell(self, variable: str) -> tuple[float, str]:
        before = self.revealed
        reward = self.query(variable)
        if self.revealed == before:
            return reward, f"{variable} is not a hidden variable of the story."
        name, problem = self.queries[-1], self.game.problem
        value = with_article(self.replies[name]) if name in problem.object_variables else self.replies[name]
        return reward, f"{name} is {value}. The story now reads:\n\n{problem.text(self.replies)}"

    @property
    def trajectory(self) -> dict[str, Any]:
        """A line of ``trajectories.jsonl``."""
        return {
            "id": self.game.problem.id,
            "queries": self.queries,
            "good": self.good,
            "answer": self.answered,
        }
