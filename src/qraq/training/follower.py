"""The program that ranks 1 and up run. Rank 0 reports errors and ends them."""

import json
import sys
import time
from contextlib import suppress

from qraq.errors import QraqError
from qraq.training.fitting import Fitting
from qraq.training.interruption import Interruption
from qraq.training.ranks import Rank

if __name__ == "__main__":
    config, port, number = sys.argv[1:]
    with suppress(QraqError), Interruption(f"Rank {number} has saved.") as interruption:
        Fitting(json.loads(config), time.perf_counter(), int(number)).fit(
            Rank(int(number), int(port)), interruption
        )
