"""Copy a checkpoint without what only resuming needs: python -m qraq.training.export SOURCE TARGET"""

import sys
from pathlib import Path

from qraq.agents.serialization import read_checkpoint, write_checkpoint
from qraq.errors import QraqError


def export(source: Path, target: Path) -> None:
    checkpoint = read_checkpoint(source)
    if target.exists() and target.samefile(source):
        raise QraqError(f"{target}: is the source, which could then no longer resume.")
    config = checkpoint["qraq"]["config"]
    config["run_dir"] = None
    config["overrides"] = [each for each in config.get("overrides", []) if "run_dir=" not in each]
    write_checkpoint(target, {key: checkpoint[key] for key in ("qraq", "state_dict")})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        export(*map(Path, sys.argv[1:]))
    except QraqError as error:
        sys.exit(str(error))
