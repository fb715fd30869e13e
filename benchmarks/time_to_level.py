"""How much sooner than 0.2.0 do the default recipes learn? python benchmarks/time_to_level.py [MODEL ...]

Both commits train in turn on one core, and the times are the ``seconds`` of ``curves.csv``. Run it in a git
checkout, on an idle Linux machine.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "e56decf"
# Of validation completeness on alias. The first two are the paper's; 0.2.0 never reaches its supervised ones.
LEVELS = {"impRL": 0.564, "baseRL": 0.545, "impSL": 0.7, "baseSL": 0.7, "slotRL": 0.98, "slotSL": 0.98}


def seconds_to(level: float, folder: Path) -> float | None:
    with suppress(FileNotFoundError):
        for row in csv.DictReader((folder / "curves.csv").read_text().splitlines()):
            if float(row["val/trajectory_completeness"] or 0) >= level:
                return float(row["seconds"])
    return None


def train(tree: Path, folder: Path, *overrides: str, until: float | None = None) -> None:
    core = str(min(os.sched_getaffinity(0)))
    command = ["taskset", "-c", core, sys.executable, "train.py", "data=alias", "logger=none", *overrides]
    with tempfile.TemporaryFile("w+") as output:
        environment = os.environ | {"PYTHONPATH": str(tree / "src")}
        run = subprocess.Popen(
            [*command, f"run_dir={folder}"], cwd=tree, env=environment, stdout=output, stderr=output
        )
        while run.poll() is None:
            if until and seconds_to(until, folder):
                run.kill()
                run.wait()
                return
            with suppress(subprocess.TimeoutExpired):
                run.wait(1)
        if run.returncode:
            output.seek(0)
            sys.exit(output.read())


def measure(name: str, tree: Path, model: str, seed: int, whole: bool, scratch: Path) -> float | None:
    folder, level = scratch / f"{name}-{model}", LEVELS[model]
    # A short run first fills numba's cache, which users pay for only once.
    train(tree, scratch / f"{name}-{model}-warm", f"model={model}", "episodes=256", "data.test_size=10")
    train(tree, folder, f"model={model}", f"seed={seed}", until=None if whole else level)
    seconds = seconds_to(level, folder)
    print(f"{model}, {name}: {level:.1%} " + (f"after {seconds:.1f} s" if seconds else "never reached"))
    if whole:
        metrics = json.loads((folder / "metrics.json").read_text())
        figures = (
            f"{metrics['trajectory_completeness']:.1%} complete, {metrics['answer_accuracy']:.1%} answers"
        )
        print(f"  whole run: {metrics['train_seconds']:.0f} s; on the test set {figures}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(LEVELS), help="all of them, if none is named")
    parser.add_argument("--whole", action="store_true", help="let each run finish, and report its test")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not set(options.models) <= LEVELS.keys():
        parser.error(f"the models are {', '.join(LEVELS)}")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (old := scratch / RELEASE).mkdir()
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
        for model in options.models:
            then, now = (
                measure(label, tree, model, options.seed, options.whole, scratch)
                for label, tree in ((RELEASE, old), ("now", ROOT))
            )
            if then and now:
                print(f"{model}: {then / now:.1f} times sooner", flush=True)


if __name__ == "__main__":
    main()
