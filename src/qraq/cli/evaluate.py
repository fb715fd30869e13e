"""``python evaluate.py`` and ``qraq-evaluate``."""

import gc
from typing import Any

from qraq.cli.launch import launch

READS = ("checkpoint", "agent", "problems", "split", "limit", "data.*", "llm.*")


def _job(config: dict[str, Any]) -> float:
    # Imported late, so that a mistyped option is reported before torch has loaded.
    from qraq.reports.closing_table import print_results
    from qraq.training.evaluate import assess

    gc.freeze()  # or each batch of problems has the collector walk all of torch's objects again
    metrics = assess(config)
    print_results(metrics, config["run_dir"])
    return float(metrics["trajectory_completeness"])


def main() -> None:
    launch("evaluate", _job, READS)
