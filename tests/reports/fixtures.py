"""Made-up run folders, and the command line without a subprocess."""

import csv
import io
import json

import yaml
from typer.testing import CliRunner

from qraq.api import solution_of
from qraq.cli.main import app
from qraq.episodes.metrics import METRICS, score_episodes
from qraq.episodes.rules import Rewards
from qraq.episodes.single import Game, SingleEpisode
from qraq.runs.identity import notable, settings
from qraq.story.files import fingerprint
from qraq.story.typed import read_any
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


# Either query settles it, so the least cost is 1 and asking $a has a regret of 3.
DEAR = {
    "context": ["Ada is in the hall.", "Ben is in the hall."],
    "events": ["$a goes from the hall to the attic.", "$b goes from the hall to the study."],
    "question": "Where is Ada?",
    "truth": {"$a": "Ada", "$b": "Ben"},
    "costs": {"$a": 4},
}


def scripted(folder, scripts, problem=DEAR, samples=1, seed=0):
    """An evaluation of one problem many times over. A script's words are moves; ? is unreadable."""
    records = [problem | {"id": f"p{number}\x1b[2J"} for number in range(len(scripts) // samples)]
    file, episodes = folder.with_suffix(".jsonl"), []
    folder.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(record) + "\n" for record in records))
    for number, script in enumerate(scripts):
        episodes.append(episode := SingleEpisode(Game.of(solution_of(records[number // samples])), Rewards()))
        for word in script.split():
            episode.waste_turn() if word == "?" else (episode.query if "$" in word else episode.answer)(word)
        if not episode.done:
            episode.give_up()
    metrics, lines = score_episodes(episodes, samples)
    metrics |= {"model": "script", "data": "p", "seed": seed, "samples": samples, "reference": {}}
    config = {"agent": "script", "problems": str(file), "limit": None}
    write_run(folder, config, metrics | {"fingerprint": fingerprint(read_any(file))})
    (folder / "trajectories.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder
