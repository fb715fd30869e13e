"""Run folders written by hand, and the command line without a subprocess."""

import csv
import io
import json

import yaml
from typer.testing import CliRunner

from qraq.cli.main import app
from qraq.episodes.metrics import METRICS
from qraq.runs.identity import notable, settings
from tests.helpers import ROOT

STORED = ROOT / "tests" / "stored"


def config_of(seed=0, overrides=(), **more):
    names = {"model": {"name": "impRL"}, "data": {"name": "alias"}, "recipe": "default"}
    return names | {"seed": seed, "overrides": list(overrides), "episodes": 2000, "lr_decay": 0.6} | more


def write_run(folder, config, metrics):
    folder.mkdir(parents=True)
    (folder / "run.json").write_text("{}")
    (folder / "config.yaml").write_text(yaml.safe_dump(config | {"run_dir": str(folder)}))
    (folder / "metrics.json").write_text(json.dumps(metrics))
    return folder


def figures(value, seed):
    return dict.fromkeys(METRICS, value) | {
        "model": "impRL",
        "data": "alias",
        "seed": seed,
        "fingerprint": "f",
    }


def trained(folder, value=0.5, metrics=None, **config):
    config = config_of(**config)
    named = {"recipe": config["recipe"], "overrides": notable(config["overrides"])}
    return write_run(folder, config, figures(value, config["seed"]) | named | (metrics or {}))


def evaluated(folder, checkpoint, weights, seed=0):
    config = {"agent": None, "checkpoint": checkpoint, "limit": None, "overrides": []}
    source = {"training": settings(config_of(seed)), "checkpoint_digest": weights, "recipe": "default"}
    return write_run(folder, config, figures(0.5, seed) | source)


def qraq(*arguments, typed=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def rows_of(*arguments):
    return list(csv.DictReader(io.StringIO(qraq(*arguments, "--format", "csv"))))
