"""Time qraq through the commands that users call: python benchmarks/speed.py [PART ...]

Run it on an idle Linux machine. Each command is held to one core.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import numpy as np

BIN = Path(sys.executable).parent
HERE = Path(__file__).parent
CORES = sorted(os.sched_getaffinity(0))
TEN_TIMES_LONGER = "data.sentences=[100,120]"
FRESH = "data.train_size=null"


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def measure(program: str, *arguments: object, output: Path | None = None, core: int = CORES[0]) -> Cost:
    command = ["taskset", "-c", str(core), str(BIN / program), *map(str, arguments)]
    with (output or Path(os.devnull)).open("w") as sink, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=sink, stderr=errors).pid, 0)
        if status:
            errors.seek(0)
            sys.exit(errors.read())
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def train(scratch: Path, *overrides: str, core: int = CORES[0]) -> tuple[float, dict[str, Any], str]:
    """Decisions a second, the run's metrics, and both as text."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    cost = measure("qraq-train", *overrides, "logger.mode=offline", f"run_dir={folder}", core=core)
    metrics = json.loads((folder / "metrics.json").read_text())
    seconds = metrics["train_seconds"]
    rate, waiting = metrics["decisions"] / seconds, metrics["waiting_seconds"] / seconds
    return (
        rate,
        metrics,
        f"{rate:,.0f} decisions/s, {waiting:.0%} waiting, {seconds:.1f} s, {cost.megabytes:.0f} MB",
    )


def bare(sentences: int) -> float:
    """In its own process: a child's peak memory is never below its parent's, so this one stays small."""
    code = f"from bare_network import bare_rate; print(bare_rate({sentences}))"
    return float(subprocess.check_output([sys.executable, "-c", code], cwd=HERE))


def commands(scratch: Path) -> None:
    story, problems = HERE.parent / "examples" / "lamp.txt", scratch / "problems.jsonl"
    for arguments in (
        ["--help"],
        ["solve", story],
        ["graph", story, "-o", scratch / "graph.svg"],
        ["generate"],
    ):
        print(f"qraq {arguments[0]}: {min(measure('qraq', *arguments) for _ in range(3))}")
    for count in (500_000, 50_000):
        cost = measure("qraq", "generate", "--count", count, output=problems)
        print(f"generate {count:,} of alias: {count / cost.seconds:,.0f} problems/s, {cost}")
    print(f"solve those {count:,}: {measure('qraq', 'solve', problems, '--json')}")
    cost = measure("qraq-train", "episodes=1", "logger.mode=offline", f"run_dir={scratch}/one")
    print(f"train for one step, test and exit: {cost}")
    for size in (2000, 20_000):
        options = ["data=alias", f"data.test_size={size}", "logger.mode=offline", f"run_dir={scratch}/{size}"]
        cost = measure("qraq-evaluate", "agent=pretrained", *options)
        print(f"evaluate pretrained on {size:,} of alias: {cost}")


def training(scratch: Path) -> None:
    for data, sentences in (("loc_tiny", 6), ("alias", 12), ("loc_long", 20)):
        before = bare(sentences)
        rate, _, text = train(scratch, "model=impRL", f"data={data}", "episodes=1500000")
        yardstick = (before + bare(sentences)) / 2
        print(f"impRL on {data}: {text}; bare network {yardstick:,.0f}/s, ratio {rate / yardstick:.2f}")


def models(scratch: Path) -> None:
    for model, episodes in {"baseSL": 3e5, "impSL": 3e5, "baseRL": 3e5, "slotSL": 2e4, "slotRL": 2e4}.items():
        print(f"{model} on alias: {train(scratch, f'model={model}', f'episodes={episodes}')[2]}")
    print(f"impRL on fresh loc_deep: {train(scratch, 'data=loc_deep', 'episodes=50000', FRESH)[2]}")


def scaling(scratch: Path) -> None:
    alone, _, text = train(scratch, "episodes=150000")
    print(f"impRL on alias, 150,000 episodes: {text}")
    print(f"the same, ten times the story length: {train(scratch, 'episodes=150000', TEN_TIMES_LONGER)[2]}")
    with ThreadPoolExecutor() as pool:
        rates = pool.map(lambda core: train(scratch, "episodes=150000", core=core)[0], CORES[:2])
        print(f"two side by side: {sum(rates) / alone:.2f} times one")


def environment(scratch: Path) -> None:
    for observation in ("tokens", "text"):
        env = gymnasium.make("qraq:QRAQ-v0", data="alias", observation=observation)
        _, info = env.reset(seed=0)
        draws, started = np.random.default_rng(0).random(100_000).tolist(), time.perf_counter()
        for draw in draws:
            (allowed,) = info["action_mask"].nonzero()
            *_, done, _, info = env.step(allowed[int(draw * len(allowed))])
            if done:
                _, info = env.reset()
        print(f"{observation}: {len(draws) / (time.perf_counter() - started):,.0f} steps/s")


def run_parts(*all_parts: Callable[[Path], None]) -> None:
    """Those that the command line names, or all."""
    parts = {part.__name__: part for part in all_parts}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"There is no part called {unknown.pop()!r}. Choose from: {', '.join(parts)}.")
    with tempfile.TemporaryDirectory() as temporary:
        for name in sys.argv[1:] or parts:
            print(f"\n{name}", flush=True)
            parts[name](Path(temporary))


if __name__ == "__main__":
    run_parts(commands, environment, training, scaling, models)
