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
from qraq.interactive.commentary import story_with_costs
from qraq.simulator.records import as_problems
from qraq.simulator.spec import load_spec
from qraq.simulator.stream import BLOCK, ProblemStream
from qraq.story.problem import CLOSED, MAX_COST, MAX_VARIABLES, Problem
from qraq.story.tokens import MAX_WORDS, spell_out
from qraq.story.vocabulary import CANNOT_TELL, ID_BITS, IDS, SPELLING

_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ$.,? \n"
_COST_CHARACTERS = "0123456789=;:"
_LONGEST_SENTENCE = 80
_LONGEST_COSTS = len("\nCosts: ") + MAX_VARIABLES * len("$a = closed; ")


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
    each sentence, the question first, of indices into ``words``. As ``text`` it is a string. If the dataset
    has costs or closed variables, the text ends with them, and the array is the ``story`` of a dictionary
    whose ``costs`` has one for each query action: 0 if the variable is closed or not in the story.

    Action: an index into ``actions``, which lists the dataset's variables, its rooms, and "cannot tell" if
    it has closed variables. ``info["action_mask"]`` marks the open hidden variables and the story's answers.

    Reward: -0.05 times a query's cost, 1 for the right answer and -5 for a wrong one, or as ``rewards`` says.

    End: terminated at the answer. Truncated, with a wrong answer's reward, after as many turns as there are
    variables plus three: the turns left are not observed. ``info`` then has the outcome and, with
    ``verdicts=True``, the oracle's judgement, which takes longer than the episode did.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 1}  # type: ignore[misc]

    def __init__(
        self,
        data: str = "alias",
        observation: str = "tokens",
        split: str = "train",
        rewards: dict[str, float] | None = None,
        render_mode: str | None = None,
        verdicts: bool = False,
        **fields: Any,
    ) -> None:
        if observation not in ("tokens", "text"):
            raise unknown_choice("observation", observation, ("tokens", "text"))
        self.dataset, self.split, self.rewards = load_spec(data, **fields), split, Rewards(**rewards or {})
        self.render_mode, self._as_text, self._judged = render_mode, observation == "text", verdicts
        self._priced = self.dataset.closed_variables > 0 or set(self.dataset.costs) != {1}
        vocabulary, rows = self.dataset.vocabulary, 1 + self.dataset.sentences[1]
        self.words, self.actions = ["", *vocabulary.words], [*vocabulary.variables, *vocabulary.rooms]
        self._action_of = {name: action for action, name in enumerate(self.actions)}
        self._token_of = np.zeros(1 << ID_BITS, np.int64)
        self._token_of[[IDS[word] for word in self.words]] = range(len(self.words))
        self.action_space = spaces.Discrete(len(self.actions))  # type: ignore[assignment]
        story = spaces.Box(0, len(self.words) - 1, (rows, MAX_WORDS), np.int64)
        if self._as_text:
            length = rows * _LONGEST_SENTENCE + self._priced * _LONGEST_COSTS
            self.observation_space = StoryText(length, charset=_CHARACTERS + self._priced * _COST_CHARACTERS)
        elif self._priced:
            costs = spaces.Box(0, MAX_COST, (len(vocabulary.variables),), np.int64)
            self.observation_space = spaces.Dict(story=story, costs=costs)
        else:
            self.observation_space = story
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
        for name in (*game.problem.variables, *game.problem.rooms):
            self._mask[self._action_of[name]] = 1
        if self._priced:
            self._price(game.problem)
        return self._observe(), {"action_mask": self._mask.copy()}

    def _price(self, problem: Problem) -> None:
        queries = [self._action_of[name] for name in problem.variables]
        self._costs = np.zeros(self.dataset.variables_in_vocabulary, np.int64)
        self._costs[queries] = problem.prices
        self._mask[queries] = self._costs[queries] != CLOSED
        if CLOSED in problem.prices:
            self._mask[self._action_of[CANNOT_TELL]] = 1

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
            if self._judged:
                efficiency = np.nan if episode.efficiency is None else episode.efficiency
                info |= {"efficiency": efficiency, "ending": episode.ending, "verdicts": episode.verdicts}
        answered, info["action_mask"] = episode.answered is not None, self._mask.copy()
        return self._observe(), reward, answered, episode.done and not answered, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask under the name that sb3-contrib's MaskablePPO looks for."""
        return self._mask.astype(np.bool_)

    def render(self) -> Any:
        return self._text() if self.render_mode == "ansi" else None

    def _text(self) -> str:
        return story_with_costs(self.episode.game.problem, self.episode.replies)

    def _observe(self) -> Any:
        if self._as_text:
            return self._text()
        return (
            {"story": self._tokens.copy(), "costs": self._costs.copy()}
            if self._priced
            else self._tokens.copy()
        )
