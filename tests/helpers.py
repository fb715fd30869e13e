import json
import subprocess
import sys
import time
from pathlib import Path

import torch
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from qraq.agents.plan import Plan
from qraq.api import solution_of
from qraq.episodes.batch import Batch
from qraq.episodes.encoding import encode
from qraq.paths import CONF
from qraq.simulator.spec import DatasetSpec, load_spec
from qraq.simulator.stream import ProblemStream
from qraq.training.assembly import build_agent

ROOT = Path(__file__).parents[1]
LAMP = (ROOT / "examples" / "lamp.txt").read_text()
COIN_FLIP = (
    "Ada is in the hall. Ben is in the hall. $v goes from the hall to the attic. Where is Ada? GT. $v = Ben"
)
SMALL = ["data.validation_size=50", "data.test_size=40", "batch_size=32"]


def config_for(*overrides, name="train"):
    with initialize_config_dir(str(CONF), version_base="1.3"):
        return OmegaConf.to_container(compose(name, list(overrides)), resolve=True)


def small_run(folder, *overrides):
    return config_for("data=loc_tiny", "episodes=640", "logger=none", *SMALL, *overrides) | {
        "run_dir": str(folder)
    }


def agent_for(*overrides):
    config = config_for(*overrides)
    agent = build_agent(config, DatasetSpec.from_config(config["data"]).vocabulary)
    agent.plan = Plan(torch.optim.Adam, steps=1)
    return agent


def simulated(data, count, **fields):
    return Batch.of(ProblemStream(load_spec(data, **fields)).read(0, count))


def batch_of(*stories, known=None):
    return Batch.of(encode([solution_of(story) for story in stories], known))


def opening(batch):
    size = len(batch.depth)
    return batch.observe(torch.arange(size), torch.zeros(size, dtype=torch.int32))


def command(program, *arguments):
    start = [str(ROOT / program)] if program.endswith(".py") else [str(Path(sys.executable).parent / program)]
    return [sys.executable, *start, *map(str, arguments)]


def run(program, *arguments, **options):
    return subprocess.run(
        command(program, *arguments), capture_output=True, text=True, timeout=300, **options
    )


def start(program, *arguments, **options):
    return subprocess.Popen(
        command(program, *arguments), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_until(condition, process):
    deadline = time.monotonic() + 200
    while not condition():
        assert process.poll() is None, process.communicate()[1]
        assert time.monotonic() < deadline
        time.sleep(0.01)


def refused(result, *words):
    assert result.returncode != 0
    assert "Traceback" not in result.stderr, result.stderr
    assert all(word in result.stderr for word in words), result.stderr


def metrics_in(folder):
    return json.loads((Path(folder) / "metrics.json").read_text())


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def weights_in(folder, name="last"):
    return torch.load(Path(folder) / "checkpoints" / f"{name}.ckpt", weights_only=True)["state_dict"]


def same_weights(first, second):
    return first.keys() == second.keys() and all(torch.equal(first[name], second[name]) for name in first)
