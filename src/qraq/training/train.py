"""One training run, from its config to its ``metrics.json``."""

import time
from pathlib import Path
from typing import Any

from qraq.agents.base import Agent
from qraq.episodes.encoding import encode
from qraq.episodes.evaluation import Trajectory, evaluate
from qraq.errors import require
from qraq.oracle.solution import Solution
from qraq.runs.folder import as_begun, claim, notable
from qraq.runs.provenance import provenance
from qraq.runs.tracking import wandb_run
from qraq.saving import save
from qraq.simulator.records import split_problems
from qraq.simulator.spec import DatasetSpec, describe, load_spec
from qraq.story.files import fingerprint
from qraq.training.checkpoint import load_agent
from qraq.training.closing import earlier_result, finish
from qraq.training.fitting import Fitting
from qraq.training.interruption import Interruption
from qraq.training.keeper import Keeper
from qraq.training.picture import draw_curves
from qraq.training.ranks import other_ranks


def train(config: dict[str, Any]) -> dict[str, Any]:
    """Train, test the best checkpoint, and return the metrics. A finished run is left as it is."""
    config = as_begun(config)
    folder, source = Path(config["run_dir"]), provenance(config)
    require(isinstance(config["also_test"], list), "also_test", "must be a list, such as [loc_long,par].")
    other_sets = {name: _test_set(load_spec(name)) for name in config["also_test"]}
    fitting = Fitting(config, time.perf_counter())
    for solutions in other_sets.values():
        encode(solutions, fitting.agent.known_words)  # a network that cannot take them says so now
    with claim(config) as run_id:
        if (earlier := earlier_result(folder)) is not None:
            return earlier
        advice = (
            f"The run is saved. To continue, repeat the command with resume=true (its folder is {folder})."
        )
        with Interruption(advice) as interruption, wandb_run(config, run_id, fitting.title) as logger:
            with other_ranks(config) as rank:
                keeper = fitting.fit(rank, interruption, logger)
            agent, _ = load_agent(folder / "checkpoints" / "best.ckpt")
            solutions = _test_set(fitting.spec)
            metrics, trajectories = _test_on(agent, solutions)
            metrics |= _account(fitting, keeper) | source
            metrics["also_test"] = {name: _test_on(agent, others)[0] for name, others in other_sets.items()}
            save(
                folder / "curves.png",
                draw_curves(fitting.history.rows, fitting.title, metrics["switch_episodes"]),
            )
            return finish(folder, logger, metrics, solutions, trajectories)


def _test_set(spec: DatasetSpec) -> list[Solution]:
    return list(map(Solution, split_problems(spec, "test")))


def _test_on(agent: Agent, solutions: list[Solution]) -> tuple[dict[str, Any], list[Trajectory]]:
    metrics, trajectories = evaluate(agent.play, solutions, agent.known_words)
    return metrics | {"fingerprint": fingerprint(solution.problem for solution in solutions)}, trajectories


def _account(fitting: Fitting, keeper: Keeper) -> dict[str, Any]:
    config, history, schedule = fitting.config, fitting.history, fitting.schedule
    switch = fitting.curriculum.switched_at
    return {
        "model": config["model"]["name"],
        **describe(fitting.spec),
        "recipe": config["recipe"],
        "seed": config["seed"],
        "overrides": notable(config["overrides"]),
        "episodes": history.rows[-1]["episodes"],
        "decisions": history.decisions,
        "train_seconds": history.seconds,
        "waiting_seconds": history.waiting_seconds,
        "switch_episodes": None if switch is None else schedule.all_episodes_by(switch),
        "best_episodes": keeper.best_episodes,
        "validation_completeness": keeper.best,
        "validation_fingerprint": fitting.data.validation_fingerprint(),
    }
