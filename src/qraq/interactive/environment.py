"""QRAQ as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import read_from_shared_memory
from numpy.typing import NDArray

from qraq.episodes.rules import Rewards
from qraq.episodes.single import Game, SingleEpisode
from qraq.errors import QraqError, unknown_choice
from qraq.simulator.records import as_problems
from qraq.simulator.spec import load_spec
from qraq.simulator.stream import BLOCK, ProblemStream
from qraq.story.tokens import MAX_WORDS, spell_out
from qraq.story.vocabulary import ID_BITS, IDS, SPELLING

_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ$.,? \n"
_LONGEST_SENTENCE = 80


class StoryText(spaces.Text):
    """``Text`` that also works in an asynchronous vector environment's shared memory."""


class _SharedTexts(Sequence[str]):
    """Decodes when read. Gymnasium's own reader decodes once, before anything has been written."""

    def __init__(self, space: StoryText, memory: Any, count: int) -> None:
        self._read = lambda: read_from_shared_memory.dispatch(spaces.Text)(space, memory, count)
        self._count = count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._read()[index]

    def __deepcopy__(self, memo: Any) -> tuple[str, ...]:
        return tuple(self._read())


@read_from_shared_memory.register(StoryText)
def _read_texts(space: StoryText, shared_memory: Any, n: int = 1) -> _SharedTexts:
    return _SharedTexts(space, shared_memory, n)


class QraqEnv(gymnasium.Env[Any, int]):
    """Answer a question about a story, asking about its variables on the way.

    Observation: the story with the replies so far written in. As ``tokens`` it is an array with a row for
    each sentence, the question first, of indices into ``words``. As ``text`` it is a string.

    Action: an index into ``actions``, which lists the dataset's variables and then its rooms.
    ``info["action_mask"]`` marks the hidden variables and the rooms that the story mentions.

    Reward: -0.05 for a query, 1 for the right room and -5 for a wrong one, or as ``rewards`` says.

    End: at the answer, or as a wrong one after as many turns as there are variables, plus three.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 1}  # type: ignore[misc]

    def __init__(
        self,
        data: str = "alias",
        observation: str = "tokens",
        split: str = "train",
        rewards: dict[str, float] | None = None,
        render_mode: str | None = None,
        **fields: Any,
    ) -> None:
        if observation not in ("tokens", "text"):
            raise unknown_choice("observation", observation, ("tokens", "text"))
        self.dataset, self.split, self.rewards = load_spec(data, **fields), split, Rewards(**rewards or {})
        self.render_mode, self._as_text = render_mode, observation == "text"
        vocabulary, rows = self.dataset.vocabulary, 1 + self.dataset.sentences[1]
        self.words, self.actions = ["", *vocabulary.words], [*vocabulary.variables, *vocabulary.rooms]
        self._action_of = {name: action for action, name in enumerate(self.actions)}
        self._token_of = np.zeros(1 << ID_BITS, np.int64)
        self._token_of[[IDS[word] for word in self.words]] = range(len(self.words))
        self.action_space = spaces.Discrete(len(self.actions))  # type: ignore[assignment]
        self.observation_space = (
            StoryText(rows * _LONGEST_SENTENCE, charset=_CHARACTERS)
            if self._as_text
            else spaces.Box(0, len(self.words) - 1, (rows, MAX_WORDS), np.int64)
        )
        self._stream = ProblemStream(self.dataset, split)
        self._drawn = 0
        self._waiting: list[tuple[Game, NDArray[np.int64]]] = []

    def _draw_block(self) -> None:
        arrays = self._stream.read(self._drawn, self._drawn + BLOCK)
        words = self._token_of[spell_out(arrays).words]
        tokens = np.pad(words, ((0, 0), (0, 0), (0, MAX_WORDS - words.shape[2])))
        answers = arrays.rooms[range(BLOCK), arrays.answer].tolist()
        labels = zip(
            as_problems(self._stream, arrays, self._drawn),
            arrays.relevance,
            answers,
            arrays.depth.tolist(),
            strict=True,
        )
        games = [
            Game(problem, dict(problem.truth), table, SPELLING[room], depth)
            for problem, table, room, depth in labels
        ]
        self._waiting = list(zip(games, tokens, strict=True))[::-1]
        self._drawn += BLOCK

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or not self._drawn:
            stream_seed = int(self.np_random.integers(1 << 62)) if seed is None else seed
            self._stream, self._drawn, self._waiting = (
                ProblemStream(self.dataset, self.split, stream_seed),
                0,
                [],
            )
        if not self._waiting:
            self._draw_block()
        game, self._tokens = self._waiting.pop()
        self.episode = SingleEpisode(game, self.rewards)
        self._mask = np.zeros(len(self.actions), np.int8)
        for name in (*game.values, *game.problem.rooms):
            self._mask[self._action_of[name]] = 1
        return self._observe(), {"action_mask": self._mask.copy()}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < len(self.actions):
            raise QraqError(f"action: must be from 0 to {len(self.actions) - 1}, not {action}.")
        name, episode = self.actions[action], self.episode
        info: dict[str, Any] = {}
        if name.startswith("$"):
            reward, info["good_query"] = episode.query(name), episode.good[-1]
            if self._mask[action]:
                self._mask[action] = 0
                self._tokens[self._tokens == self._token_of[IDS[name]]] = self._token_of[
                    IDS[episode.replies[name]]
                ]
        else:
            reward = episode.answer(name)
        if episode.done:
            outcome = episode.outcome
            info |= outcome._asdict() | {"complete": outcome.complete}
        return self._observe(), reward, episode.done, False, info | {"action_mask": self._mask.copy()}

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask under the name that sb3-contrib's MaskablePPO looks for."""
        return self._mask.astype(np.bool_)

    def render(self) -> Any:
        return self._text() if self.render_mode == "ansi" else None

    def _text(self) -> str:
        return self.episode.game.problem.text(self.episode.replies)

    def _observe(self) -> Any:
        return self._text() if self._as_text else self._tokens.copy()
