"""The table that closes a run."""

from collections.abc import Iterator
from typing import Any

from qraq.episodes.metrics import METRICS
from qraq.errors import printable
from qraq.reports.formats import aligned, cell, percent

_HEADINGS = dict(zip(METRICS, ("answers", "accurate", "complete", "queries"), strict=True))
_HEADINGS |= {"efficiency": "efficiency", "mean_queries": "asked", "mean_cost": "cost"}
_OF_REPLIES = {
    "replies": "replies",
    "unreadable_replies": "unreadable",
    "replies_cut_short": "cut short",
    "context_too_long": "dialogues too long for its context",
    "prompts_refused": "prompts refused",
    "replies_to_an_older_prompt": "replies to an earlier release's prompt",
    "prompt_tokens": "prompt tokens",
    "completion_tokens": "completion tokens",
}


def _grid(metrics: dict[str, Any]) -> list[list[str]]:
    names = [name for name in _HEADINGS if name in metrics]  # a run of 0.2.0 has no efficiency
    parts = [(metrics["model"], metrics)]
    parts += [(f"  depth {depth}", part) for depth, part in metrics["by_depth"].items()]
    parts += [(f"  on {name}", part) for name, part in metrics.get("also_test", {}).items()]
    own, *others = (
        [printable(label), *(cell(name, part.get(name)) for name in names)]
        for label, part in (*parts, *metrics["reference"].items())
    )
    intervals = ("-".join(map(percent, metrics["intervals"].get(name) or [])) for name in names)
    return [["agent", *map(_HEADINGS.__getitem__, names)], own, ["  95% interval", *intervals], *others]


def _counted(counts: dict[str, int | None]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count is not None)


def _remarks(metrics: dict[str, Any]) -> Iterator[str]:
    for heading in ("verdicts", "endings"):
        if counts := _counted({name: count or None for name, count in metrics.get(heading, {}).items()}):
            yield f"{heading.capitalize()}: {counts}."
    if unplanned := metrics.get("unplanned"):
        yield f"Unplanned, and so left out of efficiency: {unplanned:,} past the planner's budget."
    if "replies" in metrics:
        yield f"The model: {_counted({words: metrics.get(name) for name, words in _OF_REPLIES.items()})}."
    if parent := metrics.get("init_from"):
        yield "It started from {path} ({model} on {data}).".format_map(parent)
    if metrics.get("saw_labels"):
        yield "It saw the oracle's labels in training."
    yield from metrics.get("notes", [])
    for name, part in metrics.get("also_test", {}).items():
        yield from (f"On {name}: {note}" for note in part.get("notes", []))


def print_results(metrics: dict[str, Any], folder: str) -> None:
    kind = "validation problems" if metrics.get("split") == "validation" else "problems"
    samples = f", {metrics['samples']} samples of each" if metrics.get("samples", 1) > 1 else ""
    title = f"{metrics['data']}: {metrics['problems']:,} {kind}{samples}; in %, but for asked and cost"
    lines = [
        "",
        title,
        "",
        aligned(_grid(metrics), str.rjust),
        *_remarks(metrics),
        f"Results are in {folder}",
    ]
    print(printable("\n".join(lines)))
