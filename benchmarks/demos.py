"""Dialogues a second and peak memory of ``qraq demos``, at two sizes: python benchmarks/demos.py"""

import os
import subprocess
import sys
import time
from pathlib import Path

CASES = (("loc", 5_000), ("alias", 1_000), ("chain", 100), ("frontier", 30))


def measure(data, count, *flags):
    """Seconds, start-up included, and megabytes."""
    command = [Path(sys.executable).with_name("qraq"), "demos", f"--data={data}", f"--count={count}", *flags]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command} failed.")
    return time.perf_counter() - start, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def main():
    print("| Dataset | Flags | Count | A second | Peak MB |\n| --- | --- | --- | --- | --- |")
    for data, small in CASES:
        measure(data, 20, "--reasoning")  # compiles the kernels, if they are not cached
        for flags in ((), ("--reasoning",)):
            for count in (small, 10 * small):
                seconds, peak = measure(data, count, *flags)
                print(f"| {data} | {' '.join(flags)} | {count:,} | {count / seconds:,.0f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
