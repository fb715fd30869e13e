"""An episode as a conversation. Every way of playing with a language model goes through it."""

from typing import NamedTuple

from qraq.episodes.rules import Rewards
from qraq.episodes.single import Game, SingleEpisode
from qraq.errors import require
from qraq.llm.prompts import FULL, HOW_TO_REPLY, Message, Prompt
from qraq.llm.replies import read_reply, spoken
from qraq.story.problem import CLOSED


class Step(NamedTuple):
    message: str
    reward: float
    done: bool


class Dialogue(SingleEpisode):
    """Show ``prompt``, then pass each reply to ``step`` until it is done.

    ``messages`` is the conversation so far, ready to send to a chat model.
    """

    def __init__(self, game: Game, rewards: Rewards | None = None, prompt: Prompt = FULL) -> None:
        super().__init__(game, rewards or Rewards())
        self._wording = prompt
        self.messages: list[Message] = prompt.opening(game.problem)
        self.prompt = self.messages[-1]["content"]

    def step(self, reply: str, cut_short: bool = False) -> Step:
        """A reply that was ``cut_short`` makes no move, since its last line may be half of one."""
        require(isinstance(reply, str), "reply", f"must be text, not {type(reply).__name__}.")
        move = None if cut_short else read_reply(reply, self)
        if move is None:
            fault = "was cut off for its length" if cut_short else "could not be read"
            reward, message = self.waste_turn(), f"That reply {fault}. {HOW_TO_REPLY}"
        elif move.verb == "answer":
            reward = self.answer(move.word)
            message = "Right." if self.outcome.correct else "Wrong."
        else:
            reward, message = self._tell(move.word)
        if self.done and self.answered is None:
            message = "You are out of turns."
        # Strict servers refuse an empty turn.
        self.messages.append({"role": "assistant", "content": spoken(reply) or "(no reply)"})
        self.messages.append({"role": "user", "content": message})
        return Step(message, reward, self.done)

    def _tell(self, variable: str) -> tuple[float, str]:
        problem, before = self.game.problem, self.revealed
        reward = self.query(variable)
        if self.revealed != before:
            return reward, self._wording.telling(problem, variable, self.replies)
        if problem.costs.get(variable) == CLOSED:
            return reward, f"{variable} is closed: nobody can tell what it hides."
        return reward, f"{variable} is not a hidden variable of the story."
