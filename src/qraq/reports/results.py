"""Finding runs, and sorting them into groups whose members differ only in their seeds."""

from collections import defaultdict
from collections.abc import Iterable
from glob import glob
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from qraq.episodes.metrics import METRICS
from qraq.errors import QraqError
from qraq.runs import identity
from qraq.runs.curves import read_curves
from qraq.runs.identity import Settings, digest, read_config, read_json

_MOST_DIFFERENCES = 4  # in a label; past that, a digest stands for the rest


class Run(NamedTuple):
    """A training run or an evaluation, on one set of problems."""

    folder: Path
    metrics: dict[str, Any]
    settings: Settings  # what it shares with its other seeds
    changes: dict[str, Any]  # how it departs from its model, dataset and recipe as they ship
    seeds: tuple[int, ...]  # its own, then those of the runs that it started from
    weights: str | None  # tells apart the checkpoints that were evaluated, or started from
    is_transfer: bool = False  # a result of ``also_test``, which has no curves or trajectories

    @property
    def samples(self) -> int:
        """How many times it played each problem."""
        return int(self.metrics.get("samples", 1))

    def curves(self) -> list[dict[str, float]]:
        """A row for each validation, without what was not measured."""
        try:
            return [] if self.is_transfer else read_curves(self.folder)
        except (ValueError, TypeError):
            raise QraqError(f"{self.folder / 'curves.csv'}: is damaged.") from None


class Group(NamedTuple):
    label: dict[str, str]  # model, data, recipe and variant
    runs: list[Run]

    @property
    def agent(self) -> str:
        """The label in words, less the dataset."""
        model, _, recipe, variant = self.label.values()
        return " ".join(filter(None, [model, f"recipe={recipe}" * (recipe not in ("", "default")), variant]))

    def by_seed(self) -> list[list[Run]]:
        repeats = defaultdict(list)
        for run in self.runs:
            repeats[run.seeds].append(run)
        return list(repeats.values())


def find_folders(roots: Iterable[Path]) -> list[Path]:
    """A root may be a pattern, such as ``runs/sweep/impRL-*``."""
    folders: dict[Path, Path] = {}
    for root in roots:
        matches = [root] if root.is_dir() else sorted(map(Path, glob(f"{root}/")))  # noqa: PTH207
        if not matches:
            raise QraqError(f"{root}: there is no such folder.")
        for match in matches:
            folders |= {found.parent.resolve(): found.parent for found in sorted(match.rglob("run.json"))}
    return list(folders.values())


def gather(roots: Iterable[Path]) -> tuple[list[Run], list[Path]]:
    """The finished runs under these folders, and the folders of the unfinished ones."""
    finished = {folder: (folder / "metrics.json").exists() for folder in find_folders(roots)}
    runs = [read_run(folder) for folder, done in finished.items() if done]
    if not runs:
        raise QraqError(
            f"No finished run was found in {', '.join(map(str, roots))} ({len(finished)} unfinished)."
        )
    return runs, [folder for folder, done in finished.items() if not done]


def read_run(folder: Path) -> Run:
    """An unfinished training run is read too, and has no figures."""
    config = read_config(folder)
    try:
        if (folder / "metrics.json").exists():
            metrics = read_json(folder / "metrics.json")
            if not {*METRICS, "model", "data", "seed", "fingerprint"} <= metrics.keys():
                raise QraqError(f"{folder / 'metrics.json'}: was not written by qraq.")
        else:
            metrics = {name: config[name]["name"] for name in ("model", "data")} | {
                "recipe": config["recipe"]
            }
            metrics |= {"seed": config["seed"], "overrides": identity.notable(config["overrides"])}
        return _identify(folder, config, metrics)
    except (KeyError, TypeError, AttributeError):
        raise QraqError(f"{folder}: its config.yaml or metrics.json is damaged.") from None


def _identify(folder: Path, config: dict[str, Any], metrics: dict[str, Any]) -> Run:
    is_evaluation = "agent" in config
    trained = metrics.get("training", {}) if is_evaluation else config
    settings, parent = (
        identity.shared_by_seeds(trained),
        metrics.get("init_from") or config.get("parent") or {},
    )
    changes, weights = dict(metrics.get("overrides", {})), parent.get("digest")
    metrics = (
        {"saw_labels": identity.saw_labels(trained) if trained else None} | metrics | {"init_from": parent}
    )
    if is_evaluation:
        settings |= {"evaluation": True}
        unusual = {"limit": config["limit"], "split": metrics.get("split")}
        changes |= {name: value for name, value in unusual.items() if value not in (None, "test")}
        if config["agent"] == "llm":
            settings |= identity.shared_by_seeds({"llm": config["llm"] | metrics.get("llm", {})})
            typed = identity.notable(config["overrides"]).items()
            changes |= {
                k: v for k, v in typed if k.startswith("llm") and k not in ("llm.model", "llm.base_url")
            }
        if trained:
            weights = metrics.get("checkpoint_digest", config["checkpoint"])
            settings["checkpoint"] = Path(config["checkpoint"] or "best").stem
            changes |= {"checkpoint": settings["checkpoint"]} if settings["checkpoint"] != "best" else {}
    changes = {name: settings.get(name, value) for name, value in changes.items()}
    return Run(folder, metrics, settings, changes, (metrics["seed"], *parent.get("seeds", [])), weights)


def with_transfers(runs: Iterable[Run]) -> list[Run]:
    """Each run, and each further dataset that it was tested on."""
    every = []
    for run in runs:
        every.append(run)
        for name, part in run.metrics.get("also_test", {}).items():
            moved = {"data": name, "data_overrides": {}, "trained_on": run.metrics["data"], "reference": {}}
            every.append(run._replace(metrics=run.metrics | moved | part, is_transfer=True))
    return every


def group(runs: Iterable[Run], by_test_set: bool = True) -> list[Group]:
    """Runs with the same resolved settings, in order of their labels."""
    alike = defaultdict(list)
    for run in runs:
        if by_test_set:
            run = run._replace(settings=run.settings | {"fingerprint": run.metrics["fingerprint"]})
        alike[digest([_names(run), run.settings])].append(run)
    namesakes = defaultdict(list)
    for members in chain.from_iterable(map(_one_agent_a_seed, alike.values())):
        namesakes[digest([_names(members[0]), _shared_changes(members)])].append(members)
    groups = [each for family in namesakes.values() for each in _labelled(family)]
    return sorted(
        groups, key=lambda each: [each.label[name] for name in ("data", "model", "recipe", "variant")]
    )


def _names(run: Run) -> dict[str, str]:
    return {name: str(run.metrics.get(name) or "") for name in ("model", "data", "recipe")}


def _one_agent_a_seed(members: list[Run]) -> list[list[Run]]:
    """Two checkpoints of one seed, such as its best today and its best yesterday, are different agents."""
    weights, parts = defaultdict(set), defaultdict(list)
    for run in members:
        weights[run.seeds].add(run.weights)
    for run in members:
        if len(weights[run.seeds]) > 1:
            parts[run.weights].append(run._replace(settings=run.settings | {"weights": run.weights}))
        else:
            parts[""].append(run)
    return list(parts.values())


def _shared_changes(members: list[Run]) -> dict[str, Any]:
    """An override that some member did without only spells out a default."""
    metrics, everywhere = members[0].metrics, set.intersection(*(set(run.changes) for run in members))
    changes = {name: value for name, value in members[0].changes.items() if name in everywhere}
    changes |= {f"data.{name}": value for name, value in metrics.get("data_overrides", {}).items()}
    if metrics.get("trained_on", metrics["data"]) != metrics["data"]:
        changes["trained_on"] = metrics["trained_on"]
    if parent := metrics["init_from"]:
        one_parent = len({run.metrics["init_from"]["digest"] for run in members}) == 1
        changes["init_from"] = (
            parent["path"] if one_parent else "{model}/{data}/{checkpoint}".format_map(parent)
        )
    return changes


def _labelled(family: list[list[Run]]) -> Iterable[Group]:
    """Groups that would share a label get the settings in which they differ."""
    first = family[0][0].settings
    differing = {
        name
        for members in family
        for name in first.keys() | members[0].settings.keys()
        if first.get(name) != members[0].settings.get(name)
    }
    for members in family:
        settings = members[0].settings
        own = [(name, settings[name]) for name in sorted(differing & settings.keys())]
        if len(own) > _MOST_DIFFERENCES:
            own = [*own[: _MOST_DIFFERENCES - 1], ("settings", digest(settings))]
        changes = _shared_changes(members) | dict(own)
        variant = " ".join(f"{name}={value}" for name, value in sorted(changes.items()))
        yield Group(_names(members[0]) | {"variant": variant}, sorted(members, key=lambda run: run.seeds))
