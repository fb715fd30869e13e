"""``python evaluate.py`` and ``qraq-evaluate``."""

from typing import Any

from qraq.cli.launch import launch


def _job(config: dict[str, Any]) -> None:
    # Imported late, so that a mistyped option is reported before torch has loaded.
    from qraq.reports.closing_table import print_results
    from qraq.training.evaluate import assess

    print_results(assess(config), config["run_dir"])


def main() -> None:
    launch("evaluate", _job)
