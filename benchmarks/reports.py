"""Time evaluating and reporting as they grow: python benchmarks/reports.py [PART ...]

Run it on an idle Linux machine. Each command is held to one core.
"""

import json
import shutil
from pathlib import Path

import yaml
from speed import HERE, measure, run_parts

STORED = HERE.parent / "tests" / "stored" / "0.2.0" / "finished_memory"


def evaluating(scratch: Path) -> None:
    for count in (2000, 20_000, 200_000):
        problems = scratch / f"{count}.jsonl"
        measure("qraq", "generate", "--count", count, output=problems)
        folder = scratch / str(count)
        options = ["agent=pretrained", f"problems={problems}", "logger=none", f"run_dir={folder}"]
        print(f"evaluate {count:,} lines: {measure('qraq-evaluate', *options)}")
        print(f"compare two of those: {measure('qraq', 'compare', folder, folder)}")
        print(f"diagnose one: {measure('qraq', 'diagnose', folder)}")


def reporting(scratch: Path) -> None:
    """Each learning rate is a recipe of its own, with five seeds."""
    config = yaml.safe_load((STORED / "config.yaml").read_text())
    metrics = json.loads((STORED / "metrics.json").read_text())
    for count in (10, 100, 1000):
        for number in range(count):
            folder = scratch / f"runs{count}" / str(number)
            shutil.copytree(STORED, folder, ignore=shutil.ignore_patterns("checkpoints", "*.png"))
            seed, config["optimizer"]["lr"] = {"seed": number % 5}, 1 + number // 5
            (folder / "config.yaml").write_text(yaml.safe_dump(config | seed))
            (folder / "metrics.json").write_text(json.dumps(metrics | seed))
        print(f"report {count:,} runs: {measure('qraq', 'report', folder.parent)}")
        if count <= 100:
            print(f"plot them: {measure('qraq', 'plot', folder.parent, '-o', scratch / 'curves.png')}")


if __name__ == "__main__":
    run_parts(reporting, evaluating)
