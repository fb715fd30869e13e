"""Fresh problems for each second of one core: python benchmarks/simulation.py [DATASET ...]"""

import sys
import time

from qraq.simulator.spec import dataset_names, load_spec
from qraq.simulator.stream import BLOCK, ProblemStream

SECONDS = 1.5


def rate(stream: ProblemStream) -> float:
    stream.read(0, 1)  # loads the kernels
    made, started = 0, time.process_time()
    while (spent := time.process_time() - started) < SECONDS:
        made += stream.read(BLOCK + made, 2 * BLOCK + made).size
    return made / spent


if __name__ == "__main__":
    print("| Dataset | Problems a second | With their plans |\n| --- | --- | --- |")
    for data in sys.argv[1:] or dataset_names():
        plain, planned = (rate(ProblemStream(load_spec(data), planned=each)) for each in (False, True))
        print(f"| `{data}` | {plain:,.0f} | {planned:,.0f} |", flush=True)
