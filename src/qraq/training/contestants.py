"""The three kinds of agent that an evaluation can play: a reference agent, a network and a language model."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from qraq.episodes.evaluation import episodes_of, reference_player
from qraq.episodes.single import SingleEpisode
from qraq.llm.player import LanguageModel
from qraq.oracle.solution import Solution
from qraq.runs import identity
from qraq.simulator.spec import DatasetSpec
from qraq.story.problem import Problem
from qraq.story.vocabulary import CANNOT_TELL
from qraq.training.checkpoint import load_agent

Groups = Iterable[list[Solution]]


class Contestant:
    """``description`` and, after play, ``findings`` go into ``metrics.json``."""

    description: dict[str, Any]
    contents: object = None  # what the files that make up the agent hold
    samples = 1  # episodes for each problem

    def prepare(self, problems: Iterable[Problem], from_file: bool) -> Iterable[Problem]:
        return problems

    def play(self, groups: Groups) -> Iterator[SingleEpisode]:
        raise NotImplementedError

    def findings(self) -> dict[str, Any]:
        return {}


class ReferenceAgent(Contestant):
    def __init__(self, name: str, seed: int) -> None:
        self.description, self._player = {"model": name, "seed": seed}, reference_player(name, seed)

    def play(self, groups: Groups) -> Iterator[SingleEpisode]:
        for group in groups:
            yield from episodes_of(self._player, group)


class TrainedNetwork(Contestant):
    def __init__(self, checkpoint: Path, trust: Sequence[str] = (), name: str | None = None) -> None:
        self._agent, self.config = load_agent(checkpoint, trust)
        held = identity.describe_checkpoint(checkpoint, self.config)
        self.description = {
            "model": name or held["model"],
            "trained_on": held["data"],
            "recipe": self.config["recipe"],
            "seed": self.config["seed"],
            "overrides": identity.notable(self.config.get("overrides", [])),
            "init_from": self.config.get("parent"),
            "saw_labels": self._agent.saw_labels,
            "checkpoint_digest": held["digest"],
            "training": identity.settings(self.config),
        }
        self.contents = held["digest"]
        self._reworded, self._met_costs, self._met_doubt = 0, False, False

    def prepare(self, problems: Iterable[Problem], from_file: bool) -> Iterator[Problem]:
        """A dataset keeps its wordings, since playing unknown ones is a test of generalisation."""
        for problem in problems:
            if from_file:
                problem, reworded = problem.in_words_of(self._agent.network.vocabulary)
                self._reworded += reworded
            yield problem

    def play(self, groups: Groups) -> Iterator[SingleEpisode]:
        for group in groups:
            self.meet(group)
            yield from episodes_of(self._agent.play, group, self._agent.known_words)

    def meet(self, group: list[Solution]) -> None:
        """Note what these problems ask of a network, for ``findings``."""
        self._met_costs |= any(cost > 1 for each in group for cost in each.problem.costs.values())
        self._met_doubt |= any(CANNOT_TELL in each.answers for each in group)

    def findings(self) -> dict[str, Any]:
        network = self._agent.network
        can_doubt = CANNOT_TELL in network.vocabulary.rooms
        notes = {
            "This network cannot see costs, and these problems have them.": self._met_costs
            and not network.sees_costs,
            'This network cannot say "cannot tell", which these problems allow.': self._met_doubt
            and not can_doubt,
            "This network was given plain forms for the wordings that it does not know.": self._reworded,
        }
        return {
            "sees_costs": network.sees_costs,
            "says_cannot_tell": can_doubt,
            "reworded": self._reworded,
            "notes": [note for note, applies in notes.items() if applies],
        }


class Conversation(Contestant):
    """A language model, which keeps its replies in ``folder``."""

    def __init__(self, settings: dict[str, Any], examples_from: DatasetSpec, seed: int, folder: Path) -> None:
        self._model, self._folder = LanguageModel(settings, examples_from, seed), folder
        self.samples, self.contents = self._model.samples, self._model.identity
        self.description = {
            "model": self._model.name,
            "seed": seed,
            "samples": self.samples,
            "llm": self._model.identity,
        }

    def prepare(self, problems: Iterable[Problem], from_file: bool) -> Iterable[Problem]:
        """Replies cost money, so a file's faults are found before the first is asked for."""
        for problem in problems if from_file else ():
            Solution(problem).require_playable()
        return problems

    def play(self, groups: Groups) -> Iterator[SingleEpisode]:
        return self._model.play(chain.from_iterable(groups), self._folder)

    def findings(self) -> dict[str, Any]:
        return self._model.counts()
