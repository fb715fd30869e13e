"""The table that closes a run."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from qraq.episodes.metrics import METRICS
from qraq.reports.formats import percent

HEADINGS = dict(zip(METRICS, ("answers", "trajectories", "complete", "queries"), strict=True))


def _percent(share: float | None) -> str:
    return "-" if share is None else percent(share)


def _cells(metrics: dict[str, Any]) -> list[str]:
    return [*(_percent(metrics[name]) for name in METRICS), f"{metrics['mean_queries']:.2f}"]


def print_results(metrics: dict[str, Any], folder: str) -> None:
    kind = "validation problems" if metrics.get("split") == "validation" else "problems"
    table = Table(title=f"{metrics['data']}: {metrics['problems']:,} {kind}, % correct", box=box.SIMPLE)
    table.add_column("agent", overflow="fold")
    for heading in (*HEADINGS.values(), "asked"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_row(metrics["model"], *_cells(metrics), style="bold")
    intervals = (metrics["intervals"][name] or [] for name in METRICS)
    table.add_row("  95% interval", *("-".join(map(_percent, ends)) or "-" for ends in intervals))
    for depth, part in metrics["by_depth"].items():
        table.add_row(f"  depth {depth}", *_cells(part))
    for name, part in metrics.get("also_test", {}).items():
        table.add_row(f"  on {name}", *_cells(part))
    table.add_section()
    for name, reference in metrics["reference"].items():
        table.add_row(name, *_cells(reference))
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(table)
    if "unreadable_replies" in metrics:
        tokens = f"{metrics['prompt_tokens']} prompt and {metrics['completion_tokens']} completion tokens"
        console.print(
            f"{metrics['unreadable_replies']} of {metrics['replies']} replies were unreadable; {tokens}."
        )
    console.print(f"Results are in {folder}", soft_wrap=True)
