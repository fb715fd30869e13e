"""One evaluation, from its config to its ``metrics.json``."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from qraq.building import whole_number
from qraq.episodes.encoding import in_batches
from qraq.episodes.evaluation import References
from qraq.episodes.metrics import Scorer
from qraq.episodes.reference import REFERENCE_AGENTS
from qraq.episodes.single import Trajectory
from qraq.errors import printable, require, unknown_choice
from qraq.oracle.solution import Solution
from qraq.overrides import by_key
from qraq.paths import PRETRAINED
from qraq.runs.folder import claim
from qraq.runs.problems import ProblemSet
from qraq.runs.tracking import DIALOGUES
from qraq.simulator.progress import with_progress
from qraq.simulator.spec import DatasetSpec, load_spec
from qraq.training.contestants import Contestant, Conversation, ReferenceAgent, TrainedNetwork
from qraq.training.cpu import tune_cpu
from qraq.training.loggers import open_loggers
from qraq.training.results import finish, save_trajectories

Examples = list[tuple[Solution, Trajectory]]
AGENTS = (*REFERENCE_AGENTS, "pretrained", "llm")
_SPLITS = ("validation", "test")


def assess(config: dict[str, Any]) -> dict[str, Any]:
    """Play the problems and return the metrics. A finished evaluation is left as it is."""
    _check(config)
    tune_cpu(config["threads"])
    contestant, spec = _contestant_and_dataset(config)
    file = None if config["problems"] is None else Path(str(config["problems"]))
    limit = None if config["limit"] is None else whole_number("limit", config["limit"], 1)
    problems = ProblemSet(file or spec, config["split"], limit)
    # A path may hold something else by the time that the evaluation resumes.
    config = (
        config | {"contents": contestant.contents} | ({"fingerprint": problems.fingerprint} if file else {})
    )
    with claim(config) as run:
        if run.result:
            return run.result
        about = problems.description() | contestant.description
        with open_loggers(config, run, printable(f"evaluate-{about['model']}-{about['data']}")) as loggers:
            metrics, examples = _play(contestant, problems, run.folder)
            return finish(run.folder, loggers, metrics | about | contestant.findings(), examples)


def _check(config: dict[str, Any]) -> None:
    """Refuse a setting that this evaluation would not read."""
    agent, checkpoint, typed = config["agent"], config["checkpoint"], by_key(config["overrides"])
    choices = f"give either checkpoint=FILE or agent=NAME ({', '.join(AGENTS)})."
    require((agent is None) != (checkpoint is None), "evaluate", choices)
    if agent not in (None, *AGENTS):
        raise unknown_choice("agent", agent, AGENTS)
    if config["split"] not in _SPLITS:
        raise unknown_choice("split", config["split"], _SPLITS)
    for key in typed:
        require(agent == "llm" or not key.startswith("llm"), key, "is read only with agent=llm.")
        named = not key.startswith("data.") or "name" in config["data"]
        require(named, key, "changes a dataset, so name one too, such as data=alias.")
        require(key != "data.train_size", key, "is read only in training.")
    if config["problems"] is not None:
        require("data" not in config, "evaluate", "give data=NAME or problems=FILE, not both.")
        require("split" not in typed, "split", "is read only for a dataset; a file is played whole.")
    if agent in (None, "pretrained"):
        require(
            config["seed"] == 0, "seed", "would change nothing, since a network always makes its best move."
        )


def _contestant_and_dataset(config: dict[str, Any]) -> tuple[Contestant, DatasetSpec]:
    agent, fields = config["agent"], config.get("data")
    if agent in (None, "pretrained"):
        network = TrainedNetwork(
            PRETRAINED if agent else Path(str(config["checkpoint"])), config["trust"], agent
        )
        return network, DatasetSpec.from_config(fields or network.config["data"])
    spec = DatasetSpec.from_config(fields) if fields else load_spec("alias")
    if agent == "llm":
        return Conversation(config["llm"], spec, config["seed"], Path(config["run_dir"])), spec
    return ReferenceAgent(agent, config["seed"]), spec


def _play(contestant: Contestant, problems: ProblemSet, folder: Path) -> tuple[dict[str, Any], Examples]:
    """A batch at a time, each problem solved once for the contestant and the reference agents."""
    scorer, references = Scorer(contestant.samples), References()
    examples: Examples = []

    def groups() -> Iterator[list[Solution]]:
        for group in in_batches(
            map(Solution, contestant.prepare(problems, isinstance(problems.source, Path)))
        ):
            references.add(group)
            yield group

    def trajectories() -> Iterator[Trajectory]:
        steps = with_progress(range(problems.size * contestant.samples), "Playing")
        for _, episode in zip(steps, contestant.play(groups()), strict=True):
            scorer.add(episode)
            if len(examples) < DIALOGUES:
                examples.append((episode.game.solution, episode.trajectory))
            yield episode.trajectory

    save_trajectories(folder, trajectories())
    return scorer.metrics() | {"reference": references.metrics()}, examples
