"""``python train.py`` and ``qraq-train``."""

from typing import Any

from qraq.cli.launch import launch
from qraq.errors import require
from qraq.overrides import by_key

READS = (
    *("recipe", "init_from", "episodes", "batch_size", "validate_every", "early_validations", "patience"),
    *("growth", "lr_warm_up", "lr_decay", "also_test", "loader_workers", "fixed_shapes", "compile"),
    *("model.name", "model.static", "model.network.*", "model.learner.*"),
    *("trainer.accelerator", "trainer.devices"),
    *("data.*", "reward.*", "optimizer.*", "trainer.*", "callbacks.*"),
)


def check(config: dict[str, Any]) -> None:
    """Refuse a label that is not text, and an override that another setting undoes."""
    model, typed = config["model"]["name"], by_key(config["overrides"])
    for name, text in {"recipe": config["recipe"], "model.name": model}.items():
        require(isinstance(text, str), name, f"must be text, not {text!r}.")
    require(type(config["model"].get("static", False)) is bool, "model.static", "must be true or false.")
    undone = "reward" in typed and not config["reward"]
    require(not undone, "reward", f"{model} uses no reward. For another learner, add ++reward.FIELD=VALUE.")
    require(config["lr_decay"] or "lr_warm_up" not in typed, "lr_warm_up", "does nothing with lr_decay=0.")
    both = "ladder" in typed and typed.get("experiment") in ("paper", "table1_paper")
    require(not both, "ladder", "sets the departures itself, so leave out the experiment.")


def _job(config: dict[str, Any]) -> float:
    check(config)
    # Imported late, so that a mistyped option is reported before torch has loaded.
    from qraq.reports.closing_table import print_results
    from qraq.training.train import train

    metrics = train(config)
    print_results(metrics, config["run_dir"])
    return float(metrics.get("validation_objective", metrics["validation_completeness"]))


def main() -> None:
    launch("train", _job, READS)
