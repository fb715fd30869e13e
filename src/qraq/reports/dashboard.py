"""A wandb workspace laid out for qraq's curves."""

from typing import Any

from qraq.episodes.metrics import METRICS
from qraq.errors import QraqError
from qraq.oracle.verdicts import ENDINGS, VERDICTS

SECTIONS = {
    "Validation": [f"val/{name}" for name in (*METRICS, "return", "mean_queries")],
    "Completeness by depth": [f"val_completeness/depth_{depth}" for depth in range(10)],
    "Training": ["query_reward", "train/loss", "train/return", "train/entropy", "decisions_per_second"],
}
TEST_BARS = {
    "Metrics": [f"test/{name}" for name in ("efficiency", *METRICS)],
    "Asking": ["test/mean_cost", "test/mean_queries"],
    "Verdicts": [f"test_verdicts/{name}" for name in VERDICTS],
    "Endings": [f"test_endings/{name}" for name in ENDINGS],
}


def workspace(entity: str, project: str) -> Any:
    try:
        from wandb_workspaces import workspaces
        from wandb_workspaces.reports.v2 import BarPlot, LinePlot
    except ImportError:
        raise QraqError('qraq dashboard needs the dashboard extra: pip install ".[dashboard]"') from None
    sections = [
        workspaces.Section(
            name=name, panels=[LinePlot(title=key, x="episodes", y=[key]) for key in keys], is_open=True
        )
        for name, keys in SECTIONS.items()
    ]
    bars: list[Any] = [BarPlot(title=title, metrics=list(keys)) for title, keys in TEST_BARS.items()]
    sections.append(workspaces.Section(name="Test", panels=bars, is_open=True))
    return workspaces.Workspace(entity=entity, project=project, name="qraq", sections=sections)


def save_workspace(entity: str, project: str) -> str:
    from qraq.runs.tracking import has_key

    layout = workspace(entity, project)
    if not has_key():
        raise QraqError("Saving a dashboard needs a wandb key: run `wandb login`.")
    return str(layout.save().url)
