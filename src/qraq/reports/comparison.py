"""Whether two results differ: each figure's difference, paired by problem."""

from array import array
from pathlib import Path
from typing import Any

import numpy as np

from qraq.errors import QraqError, printable
from qraq.oracle.verdicts import ENDINGS, VERDICTS
from qraq.reports.difference import Counts, difference
from qraq.reports.formats import SHARES, YARDSTICKS, Row
from qraq.reports.replay import trajectories
from qraq.reports.results import Group, Run, group

_MOST_LISTED = 6


def _counts(line: dict[str, Any]) -> dict[str, tuple[float, float]]:
    """What one episode adds to each figure's numerator and denominator."""
    asked, good, planned = len(line["good"]), sum(line["good"]), line["efficiency"] is not None
    correct = line["ending"] in ("right", "lucky")
    return {
        "answer_accuracy": (correct, 1),
        "trajectory_accuracy": (correct and good == asked, 1),
        "trajectory_completeness": (line["ending"] == "right" and good == asked, 1),
        "query_accuracy": (good, asked),
        "efficiency": (line["efficiency"] or 0, planned),
        "mean_cost": (line["cost"], 1),
        "mean_queries": (asked, 1),
        "mean_regret": (sum(line["regrets"]) if planned else 0, planned),
        **{f"ending_{name}": (line["ending"] == name, 1) for name in ENDINGS},
        **{f"verdict_{name}": (line["verdicts"].count(name), 1) for name in VERDICTS},
    }


def _by_problem(run: Run, problem_file: Path | None) -> dict[str, np.ndarray]:
    """Each figure's ``[2, problems]`` counts, summed over a problem's samples."""
    flat = array("d")
    for line in trajectories(run, problem_file):
        counts = _counts(line)
        flat.extend([count for pair in counts.values() for count in pair])
    summed = np.reshape(flat, (-1, run.samples, len(counts), 2)).sum(axis=1)
    return dict(zip(counts, summed.transpose(1, 2, 0), strict=True))


def _by_seed(side: Group, problem_file: Path | None) -> dict[str, Counts]:
    seeds = [[_by_problem(run, problem_file) for run in repeats] for repeats in side.by_seed()]
    return {
        name: Counts(*np.stack([sum(run[name] for run in repeats) for repeats in seeds], axis=1))
        for name in seeds[0][0]
    }


def one_agent(runs: list[Run], place: Path) -> Group:
    groups = group(runs)
    if len(groups) > 1:
        listed = [f"\n  {each.agent} on {each.label['data']}: {each.runs[0].folder}" for each in groups]
        raise QraqError(
            f"{place}: holds {len(groups)} kinds of run. Name one run, or the seeds of one with a "
            f"quoted pattern, such as '{groups[0].runs[0].folder.parent}/{groups[0].label['model']}-*':"
            + "".join(listed[:_MOST_LISTED])
        )
    return groups[0]


def compare(a: Group, b: Group, problem_file: Path | None = None) -> list[Row]:
    """A row for each figure, with endings and verdicts as counts an episode."""
    first, second = (side.runs[0].metrics for side in (a, b))
    if first["fingerprint"] != second["fingerprint"]:
        sets = ("{problems:,} of {data}, fingerprint {fingerprint}".format_map(m) for m in (first, second))
        raise QraqError(
            "These were tested on different problems ({}; {}). Evaluate both on the same.".format(*sets)
        )
    reference = first.get("reference", {}) | second.get("reference", {})
    counts = _by_seed(a, problem_file), _by_seed(b, problem_file)
    return [
        {"metric": name}
        | difference(counts[0][name], counts[1][name])._asdict()
        | {agent: reference.get(agent, {}).get(name) for agent in YARDSTICKS}
        for name in counts[0]
    ]


def readable(rows: list[Row]) -> list[Row]:
    """The rows for people: shares in percent, and no verdict or ending that neither side had."""
    shown = []
    for row in rows:
        name = row["metric"]
        if name.startswith(("ending_", "verdict_")) and not (row["a"] or row["b"]):
            continue
        is_share = name in SHARES or name.startswith("ending_")

        def figure(value: float | None, sign: str = "", is_share: bool = is_share) -> str | None:
            return None if value is None else f"{100 * value:{sign}.2f}" if is_share else f"{value:{sign}.3f}"

        known = row["low"] is not None
        shown.append(
            {"metric": name.replace("_", " ") + " %" * is_share, "A": figure(row["a"]), "B": figure(row["b"])}
            | {"B - A": figure(row["difference"], "+")}
            | {"95% interval": f"{figure(row['low'], '+')} to {figure(row['high'], '+')}" if known else None}
            | {"higher": ("B" if row["low"] > 0 else "A" if row["high"] < 0 else "") if known else ""}
            | {agent: figure(row[agent]) for agent in YARDSTICKS}
        )
    return shown


def preamble(a: Group, b: Group) -> str:
    lines, metrics = [], a.runs[0].metrics
    for letter, side in zip("AB", (a, b), strict=True):
        seeds, labels = len(side.by_seed()), side.runs[0].metrics["saw_labels"]
        lines.append(
            f"{letter}: {side.agent}, {seeds} seed{'s' * (seeds > 1)}" + ", saw labels" * bool(labels)
        )
    lines.append(
        f"Paired on {metrics['problems']:,} problems of {metrics['data']}. Verdicts are turns an episode."
    )
    if any(len(side.by_seed()) == 1 for side in (a, b)):
        lines.append(
            "With one seed, the intervals hold for that agent, and not for its recipe trained again."
        )
    return "".join(printable(" ".join(line.split())) + "\n" for line in lines)
