"""One training run, from its config to its ``metrics.json``."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch

from qraq.agents.base import Agent
from qraq.episodes.encoding import encode
from qraq.episodes.evaluation import evaluate, reference_metrics
from qraq.episodes.single import Trajectory
from qraq.errors import QraqError, require
from qraq.oracle.solution import Solution
from qraq.runs.curves import draw_curves
from qraq.runs.folder import claim
from qraq.runs.identity import notable
from qraq.runs.provenance import provenance
from qraq.runs.releases import as_begun
from qraq.runs.tracking import title
from qraq.simulator.records import as_problems
from qraq.simulator.spec import describe
from qraq.simulator.stream import ProblemStream
from qraq.story.files import fingerprint
from qraq.training.assembly import RunCallbacks, build_learning, build_trainer, quiet_lightning
from qraq.training.checkpoint import load_agent
from qraq.training.contestants import TrainedNetwork
from qraq.training.cpu import tune_cpu
from qraq.training.data import QraqData, ignore_stop_signals
from qraq.training.loggers import open_loggers
from qraq.training.parent import with_parent
from qraq.training.ranks import Rank, other_ranks
from qraq.training.results import finish, save_trajectories


def train(config: dict[str, Any]) -> dict[str, Any]:
    """Train, test the best checkpoint, and return the metrics. A finished run is left as it is."""
    config = as_begun(with_parent(config))
    with claim(config) as run, quiet_lightning():
        if run.result:
            return run.result
        agent, data, callbacks = _parts(config)
        others = _other_test_sets(config["also_test"], agent)
        with other_ranks(config) as rank:
            source = _source(config, data)
            trainer = build_trainer(config["trainer"], run.folder, callbacks.all, rank)
            with open_loggers(config, run, title(config)) as loggers:
                trainer.loggers = loggers or trainer.loggers
                trainer.fit(agent, data, ckpt_path=callbacks.resume_from)
                metrics, trajectories = _test(run.folder, data, callbacks, others)
                metrics |= source | _account(agent, callbacks)
                draw_curves(run.folder, callbacks.curves.rows, title(config), metrics["switch_episodes"])
                save_trajectories(run.folder, trajectories)
                return finish(run.folder, loggers, metrics, list(zip(data.test, trajectories, strict=True)))


def join_run(settings: str, port: str, number: str) -> None:
    """What ranks 1 and up run. Rank 0 reports errors and ends them."""
    ignore_stop_signals()
    config, rank = json.loads(settings), Rank(int(number), int(port))
    with suppress(QraqError), quiet_lightning():
        agent, data, callbacks = _parts(config)
        trainer = build_trainer(config["trainer"], Path(config["run_dir"]), callbacks.all, rank)
        trainer.fit(agent, data, ckpt_path=callbacks.resume_from)


def _parts(config: dict[str, Any]) -> tuple[Agent, QraqData, RunCallbacks]:
    tune_cpu(config["threads"])
    agent, data = build_learning(config)
    own = config["reward"], config["patience"], config["callbacks"]
    return agent, data, RunCallbacks(Path(config["run_dir"]), agent.objective, *own)


def _other_test_sets(names: Any, agent: Agent) -> dict[str, list[Solution]]:
    valid = isinstance(names, list) and all(isinstance(name, str) for name in names)
    require(valid, "also_test", "must be a list of datasets, such as [loc_long,par].")
    others = {name: QraqData(name).test for name in names}
    for solutions in others.values():
        encode(solutions, agent.known_words)  # a network that cannot take them says so now
    return others


def _test(
    folder: Path, data: QraqData, callbacks: RunCallbacks, others: dict[str, list[Solution]]
) -> tuple[dict[str, Any], list[Trajectory]]:
    """One process plays the whole test set, on the CPU."""
    path = folder / "checkpoints" / "best.ckpt"

    def marked(metrics: dict[str, Any], solutions: list[Solution]) -> dict[str, Any]:
        network, problems = TrainedNetwork(path), (solution.problem for solution in solutions)
        network.meet(solutions)
        beside = {"fingerprint": fingerprint(problems), "reference": reference_metrics(solutions)}
        return metrics | beside | network.findings()

    best, _ = load_agent(path)
    tester = build_trainer({"accelerator": "cpu", "devices": 1}, folder, list(callbacks.own), Rank())
    tester.test(best, data, verbose=False)
    also = {name: marked(evaluate(best.play, own, best.known_words)[0], own) for name, own in others.items()}
    metrics, trajectories = best.tested
    return marked(metrics, data.test) | {"also_test": also}, trajectories


def _source(config: dict[str, Any], data: QraqData) -> dict[str, Any]:
    """What was trained, on what, and where."""
    trainer = config["trainer"]
    on_cuda = trainer["accelerator"] != "cpu" and torch.cuda.is_available()
    validation = as_problems(ProblemStream(data.spec, "validation"), data.validation, 0)
    return {
        "model": config["model"]["name"],
        **describe(data.spec),
        **{name: config[name] for name in ("recipe", "seed")},
        "overrides": notable(config["overrides"]),
        "init_from": config.get("parent"),
        "validation_fingerprint": fingerprint(validation),
        **provenance(
            trainer["devices"], config["threads"], torch.cuda.get_device_name() if on_cuda else None
        ),
    }


def _account(agent: Agent, callbacks: RunCallbacks) -> dict[str, Any]:
    """How the training went."""
    best, switch, tally = callbacks.best.row, callbacks.curriculum.switched_at, agent.tally.state
    return {
        "saw_labels": agent.saw_labels,
        "episodes": callbacks.curves.rows[-1]["episodes"],
        "steps": agent.step,
        "decisions": tally["decisions"],
        "train_seconds": tally["seconds"],
        "waiting_seconds": tally["waiting_seconds"],
        "switch_episodes": None if switch is None else agent.data.schedule.all_episodes_by(switch),
        "best_episodes": best["episodes"],
        "objective": agent.objective,
        "validation_objective": best[agent.objective],
        "validation_completeness": best["val/trajectory_completeness"],
    }
