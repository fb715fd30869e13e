"""Gathering finished runs into one table."""

import statistics
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from qraq.episodes.metrics import METRICS
from qraq.errors import QraqError
from qraq.reports.formats import read_rows
from qraq.runs.folder import read_config, read_json, settings

Row = dict[str, Any]
_NAMES = ("model", "data", "recipe")
_FACTS = ("episodes", "train_seconds", "hardware", "commit")
_NO_VARIANT = ("seed", "also_test", "departures")  # a departure that a model uses is among its own settings


class Run(NamedTuple):
    metrics: dict[str, Any]
    settings: dict[str, Any]  # all but the seed
    curves: Path | None


class Gathered(NamedTuple):
    runs: list[Run]
    unfinished: list[Path]


def _unusual_evaluation(chosen: dict[str, Any]) -> dict[str, Any]:
    """What sets an evaluation apart from plainly playing the whole test set."""
    unusual = {name: value for name, value in chosen.items() if name.startswith("llm.request.")}
    if chosen.get("limit") is not None:
        unusual["limit"] = chosen["limit"]
    if chosen.get("split", "test") != "test" and chosen["problems"] is None:
        unusual["split"] = chosen["split"]
    return unusual


def _runs_in(folder: Path) -> list[Run]:
    """A run, and each further dataset that it was tested on."""
    metrics = read_json(folder / "metrics.json")
    if not {*METRICS, "model", "data", "seed", "fingerprint"} <= metrics.keys():
        raise QraqError(f"{folder / 'metrics.json'}: was not written by qraq.")
    chosen = settings(read_config(folder))
    metrics["overrides"] = metrics.get("overrides", {}) | _unusual_evaluation(chosen)
    if "training" in metrics:  # an evaluation: checkpoints that were trained alike are its seeds
        chosen = metrics["training"] | {"split": chosen["split"], "evaluation": True}
    chosen = {name: value for name, value in chosen.items() if name.split(".")[0] not in _NO_VARIANT}
    others = [
        metrics | part | {"data": name, "data_overrides": {}, "trained_on": metrics["data"]}
        for name, part in metrics.get("also_test", {}).items()
    ]
    curves = folder / "curves.csv"
    return [
        Run(
            each,
            chosen | {"fingerprint": each["fingerprint"]},
            curves if each is metrics and curves.exists() else None,
        )
        for each in (metrics, *others)
    ]


def gather(roots: Iterable[Path]) -> Gathered:
    folders: dict[Path, Path] = {}
    for root in roots:
        if not root.is_dir():
            raise QraqError(f"{root}: there is no such folder.")
        folders |= {found.parent.resolve(): found.parent for found in sorted(root.rglob("run.json"))}
    finished = {folder: (folder / "metrics.json").exists() for folder in folders.values()}
    runs = [run for folder, done in finished.items() if done for run in _runs_in(folder)]
    if not runs:
        raise QraqError(f"No finished run was found ({len(finished)} unfinished).")
    return Gathered(runs, [folder for folder, done in finished.items() if not done])


def _labels(runs: list[Run]) -> list[Row]:
    """Name each run fully enough that only its seed tells it from the others of its group."""

    def names(run: Run) -> tuple[Any, ...]:
        return *(run.metrics.get(name) for name in _NAMES), run.metrics.get("trained_on", run.metrics["data"])

    seen: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
    for run in runs:
        if run.settings not in seen.setdefault(names(run), []):
            seen[names(run)].append(run.settings)
    labels = []
    for run in runs:
        variant = dict(run.metrics["overrides"])
        variant |= {f"data.{name}": value for name, value in run.metrics.get("data_overrides", {}).items()}
        if names(run)[-1] != run.metrics["data"]:
            variant["trained_on"] = names(run)[-1]
        for other in seen[names(run)]:
            variant |= {key: value for key, value in run.settings.items() if other.get(key) != value}
        text = " ".join(f"{name}={value}" for name, value in sorted(variant.items()))
        labels.append(dict(zip(_NAMES, names(run), strict=False)) | {"variant": text})
    return labels


def _order(row: Row) -> list[Any]:
    return [*(str(row[name]) for name in ("data", "model", "recipe", "variant")), row.get("seed", 0)]


def per_run(runs: list[Run]) -> list[Row]:
    columns = ("seed", *METRICS, *_FACTS)
    rows = [
        label | {name: run.metrics.get(name) for name in columns}
        for label, run in zip(_labels(runs), runs, strict=True)
    ]
    return sorted(rows, key=_order)


def over_seeds(runs: list[Run]) -> list[Row]:
    """The mean and sample standard deviation of each metric. Repeats of a seed are averaged first."""
    groups: dict[tuple[Any, ...], dict[int, list[Run]]] = {}
    for label, run in zip(_labels(runs), runs, strict=True):
        groups.setdefault(tuple(label.items()), {}).setdefault(run.metrics["seed"], []).append(run)
    rows = []
    for label_items, seeds in groups.items():
        row: Row = dict(label_items) | {"seeds": len(seeds)}
        for name in METRICS:
            by_seed = (
                [r.metrics[name] for r in repeats if r.metrics[name] is not None]
                for repeats in seeds.values()
            )
            values = [statistics.fmean(repeats) for repeats in by_seed if repeats]
            row[name] = statistics.fmean(values) if values else None
            row[f"{name}_std"] = statistics.stdev(values) if len(values) > 1 else None
        rows.append(row)
    return sorted(rows, key=_order)


def per_depth(runs: list[Run]) -> list[Row]:
    rows = [
        label
        | {"seed": run.metrics["seed"], "depth": int(depth)}
        | {key: part[key] for key in ("problems", *METRICS)}
        for label, run in zip(_labels(runs), runs, strict=True)
        for depth, part in run.metrics["by_depth"].items()
    ]
    return sorted(rows, key=_order)


def per_validation(runs: list[Run]) -> list[Row]:
    """The learning curves, which are measured on the validation set."""
    rows = []
    for label, run in zip(_labels(runs), runs, strict=True):
        for point in read_rows(run.curves) if run.curves else []:
            scores = {
                name: float(point[f"val/{name}"]) for name in ("answer_accuracy", "trajectory_completeness")
            }
            rows.append(label | {"seed": run.metrics["seed"], "episodes": int(point["episodes"])} | scores)
    if not rows:
        raise QraqError("None of these runs has learning curves.")
    return sorted(rows, key=_order)


ROWS: dict[str, Callable[[list[Run]], list[Row]]] = {
    "mean": over_seeds,
    "run": per_run,
    "depth": per_depth,
    "curve": per_validation,
}
