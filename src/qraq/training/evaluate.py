"""One evaluation, from its config to its ``metrics.json``."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from qraq.building import construct, whole_number
from qraq.episodes.evaluation import Trajectory, evaluate, reference_metrics, reference_player
from qraq.episodes.reference import REFERENCE_AGENTS
from qraq.errors import require, unknown_choice
from qraq.llm.endpoint import Endpoint, LanguageModel
from qraq.oracle.solution import Solution
from qraq.paths import PRETRAINED
from qraq.runs.folder import claim
from qraq.runs.identity import notable, settings
from qraq.simulator.records import split_problems
from qraq.simulator.spec import DatasetSpec, describe, load_spec
from qraq.story.files import fingerprint
from qraq.story.typed import read_any
from qraq.training.checkpoint import load_agent
from qraq.training.cpu import tune_cpu
from qraq.training.loggers import open_loggers
from qraq.training.results import finish, save_trajectories

AGENTS = (*REFERENCE_AGENTS, "pretrained", "llm")
Result = tuple[dict[str, Any], list[Trajectory]]


class Contestant(NamedTuple):
    description: dict[str, Any]
    play: Callable[[list[Solution]], Result]
    trained_on: dict[str, Any] | None = None


def choose_contestant(config: dict[str, Any]) -> Contestant:
    name, checkpoint = config["agent"], config["checkpoint"]
    require(
        (name is None) != (checkpoint is None),
        "evaluate",
        f"give either checkpoint=FILE or agent=NAME ({', '.join(AGENTS)}).",
    )
    seed = whole_number("seed", config["seed"], 0)
    if checkpoint is not None or name == "pretrained":
        agent, trained = load_agent(Path(str(checkpoint)) if name is None else PRETRAINED, config["trust"])
        description = {"model": name or trained["model"]["name"], "trained_on": trained["data"]["name"]}
        description |= {"recipe": trained["recipe"], "seed": trained["seed"], "training": settings(trained)}
        description["overrides"] = notable(trained.get("overrides", []))
        return Contestant(
            description, lambda solutions: evaluate(agent.play, solutions, agent.known_words), trained["data"]
        )
    if name == "llm":
        model = LanguageModel(construct("llm", Endpoint, config["llm"]))
        description = {"model": str(model.endpoint.model), "seed": seed}
        return Contestant(description, lambda solutions: model.evaluate(solutions, Path(config["run_dir"])))
    if name not in REFERENCE_AGENTS:
        raise unknown_choice("agent", name, AGENTS)
    return Contestant(
        {"model": name, "seed": seed}, lambda solutions: evaluate(reference_player(name, seed), solutions)
    )


def _problems(config: dict[str, Any], contestant: Contestant) -> tuple[dict[str, Any], list[Solution]]:
    limit = None if config["limit"] is None else whole_number("limit", config["limit"], 1)
    if config["problems"] is not None:
        require("data" not in config, "evaluate", "give data=NAME or problems=FILE, not both.")
        path = Path(str(config["problems"]))
        description, problems = {"data": path.name}, read_any(path)
    else:
        if config["split"] not in ("validation", "test"):
            raise unknown_choice("split", config["split"], ("validation", "test"))
        fields = config.get("data") or contestant.trained_on
        spec = DatasetSpec.from_config(fields) if fields else load_spec("alias")
        description, problems = describe(spec), split_problems(spec, config["split"])
        description["split"] = config["split"]
    solutions = [Solution(problem).require_playable() for problem in islice(problems, limit)]
    return description | {"limit": limit}, solutions


def assess(config: dict[str, Any]) -> dict[str, Any]:
    tune_cpu(config["threads"])
    folder, contestant = Path(config["run_dir"]), choose_contestant(config)
    description, solutions = _problems(config, contestant)
    description |= contestant.description | {
        "fingerprint": fingerprint(solution.problem for solution in solutions)
    }
    # A network that refuses a story should leave no folder behind. A language model writes as it goes.
    result = None if config["agent"] == "llm" else contestant.play(solutions)
    config = config | {"fingerprint": description["fingerprint"]}
    with claim(config) as run:
        if run.result:
            return run.result
        with open_loggers(config, run, f"evaluate-{description['model']}-{description['data']}") as loggers:
            metrics, trajectories = result or contestant.play(solutions)
            save_trajectories(folder, trajectories)
            metrics |= description | {"reference": reference_metrics(solutions)}
            return finish(folder, loggers, metrics, list(zip(solutions, trajectories, strict=True)))
