"""``python train.py`` and ``qraq-train``."""

from typing import Any

from qraq.cli.launch import launch


def _job(config: dict[str, Any]) -> None:
    # Imported late, so that a mistyped option is reported before torch has loaded.
    from qraq.reports.closing_table import print_results
    from qraq.training.train import train

    print_results(train(config), config["run_dir"])


def main() -> None:
    launch("train", _job)
