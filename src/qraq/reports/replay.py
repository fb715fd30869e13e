"""A finished run's test, played again from its trajectories and judged by today's oracle."""

import json
from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

from qraq.episodes.rules import Rewards
from qraq.episodes.single import Game, SingleEpisode, Trajectory
from qraq.errors import QraqError
from qraq.oracle.solution import Solution
from qraq.reports.results import Run
from qraq.runs.identity import read_config
from qraq.runs.problems import ProblemSet
from qraq.simulator.spec import DatasetSpec, load_spec

_RECORDED = {"id", "queries", "good", "answer"}
_JUDGED = {"verdicts", "regrets", "ending", "efficiency", "cost", "least_cost"}


def _lines(run: Run, name: str, keys: set[str]) -> Iterator[dict[str, Any]]:
    """A line for each episode."""
    path, count = run.folder / name, 0
    try:
        with path.open("rb") as file:
            for line in map(json.loads, file):
                if not keys <= line.keys():
                    raise ValueError
                count += 1
                yield line
    except (OSError, ValueError, AttributeError):
        raise QraqError(f"{path}: is missing or damaged.") from None
    if count != run.metrics["problems"] * run.samples:
        raise QraqError(f"{path}: has {count:,} lines, for {run.metrics['problems']:,} problems.")


def _problems(run: Run, moved_to: Path | None) -> ProblemSet:
    config, metrics = read_config(run.folder), run.metrics
    source: Path | DatasetSpec
    if moved_to or config.get("problems"):
        source = moved_to or Path(metrics.get("problem_file", config["problems"]))
        if not source.exists():
            raise QraqError(f"{source}: is not there. Name the problems of {run.folder} with --problems.")
    else:
        trained = metrics.get("training", {}).items()
        fields = config.get("data") or {
            k.removeprefix("data."): v for k, v in trained if k.startswith("data.")
        }
        source = DatasetSpec.from_config(fields) if fields else load_spec(metrics["data"])
    problems = ProblemSet(source, metrics.get("split", "test"), metrics.get("limit"))
    if problems.fingerprint != metrics["fingerprint"]:
        name = source if isinstance(source, Path) else source.name
        raise QraqError(f"{name}: does not hold the problems that {run.folder} was tested on.")
    return problems


def _with_unreadable_turns(run: Run, lines: Iterable[Trajectory]) -> Iterator[Trajectory]:
    """0.2.0 recorded no verdicts, so only a language model's transcript shows its unreadable turns."""
    talked = (run.folder / "transcripts.jsonl").exists()
    for line, talk in zip(
        lines, _lines(run, "transcripts.jsonl", {"messages"}) if talked else repeat(None), strict=False
    ):
        moves = len(line["queries"]) + (line["answer"] is not None)
        unreadable = len(talk["messages"]) // 2 - moves if talk else 0
        yield line | {"verdicts": [None] * len(line["queries"]) + ["unreadable"] * unreadable}


def _played(solution: Solution, line: Trajectory) -> SingleEpisode:
    episode, queries = SingleEpisode(Game.of(solution), Rewards()), iter(line["queries"])
    for verdict in line["verdicts"]:
        if verdict == "unreadable":
            episode.waste_turn()
        else:
            episode.query(next(queries))
    if line["answer"] is not None:
        episode.answer(line["answer"])
    elif not episode.done:
        episode.give_up()
    return episode


def episodes(run: Run, problem_file: Path | None = None) -> Iterator[SingleEpisode]:
    lines = _lines(run, "trajectories.jsonl", _RECORDED)
    if "verdicts" not in run.metrics:
        lines = _with_unreadable_turns(run, lines)
    solutions = (
        each for problem in _problems(run, problem_file) for each in [Solution(problem)] * run.samples
    )
    # The lines come first, so that their own check of their number is reached.
    return (_played(solution, line) for line, solution in zip(lines, solutions, strict=False))


def trajectories(run: Run, problem_file: Path | None = None) -> Iterator[Trajectory]:
    """As recorded, unless that was before verdicts."""
    if "verdicts" in run.metrics:
        return _lines(run, "trajectories.jsonl", _RECORDED | _JUDGED)
    return (episode.trajectory for episode in episodes(run, problem_file))
