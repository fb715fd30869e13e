"""A run's learning curves, as ``curves.csv`` and as a picture for people without wandb."""

import csv
import io
import math
from pathlib import Path
from typing import Any

from qraq.episodes.metrics import METRICS
from qraq.saving import save


def write_curves(folder: str | Path, rows: list[dict[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0] | rows[-1]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    save(Path(folder, "curves.csv"), text.getvalue())


def read_curves(folder: Path) -> list[dict[str, float]]:
    path = folder / "curves.csv"
    rows = csv.DictReader(path.read_text().splitlines() if path.exists() else [])
    return [{name: float(value) for name, value in row.items() if value} for row in rows]


def draw_curves(folder: Path, rows: list[dict[str, Any]], title: str, switch: int | None) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter

    panels: dict[str, list[str]] = {
        "Validation metrics": [f"val/{name}" for name in METRICS],
        "Validation completeness by depth": [
            name for name in rows[0] if name.startswith("val_completeness/")
        ],
        "Validation return and queries": ["val/return", "val/mean_queries"],
        "Training": [name for name in ("train/loss", "train/entropy") if name in rows[0]],
    }
    figure = Figure(figsize=(11, 7), layout="constrained")
    figure.suptitle(title, parse_math=False)
    episodes = [row["episodes"] for row in rows]
    for place, (heading, names) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(2, 2, place)
        for name in names:
            values = [math.nan if row[name] is None else row[name] for row in rows]
            axes.plot(episodes, values, label=name.split("/")[1].replace("_", " "))
        if switch is not None:
            axes.axvline(switch, color="grey", linestyle=":", label="reward switch")
        axes.set(title=heading, xlabel="episodes")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    save(folder / "curves.png", picture.getvalue())
