"""Starting the other ranks of a multi-device run.

Lightning's own launcher would run the whole command again in each of them, sweep and all.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from lightning_fabric.plugins.environments.lightning import LightningEnvironment, find_free_network_port

from qraq.building import whole_number

_JOIN = "import sys; from qraq.training.train import join_run; join_run(*sys.argv[1:])"


class Rank(LightningEnvironment):
    """Tells Lightning which rank this process is, and keeps it from looking for Slurm or torchrun."""

    creates_processes_externally, main_address = True, "127.0.0.1"

    def __init__(self, number: int = 0, port: int = 0) -> None:
        super().__init__()
        self.number, self.port = number, port
        self.set_global_rank(number)

    @property
    def main_port(self) -> int:
        return self.port

    def local_rank(self) -> int:
        return self.number

    def node_rank(self) -> int:
        return 0


@contextmanager
def other_ranks(config: dict[str, Any]) -> Iterator[Rank]:
    """Run ranks 1 and up for the length of the block. This process is rank 0, and alone writes files."""
    devices = whole_number("trainer.devices", config["trainer"]["devices"], 1, 64)
    port = find_free_network_port() if devices > 1 else 0
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    # In sessions of their own, so that Ctrl-C reaches rank 0 alone, which saves first.
    command = [sys.executable, "-c", _JOIN, json.dumps(config), str(port)]
    children = [
        subprocess.Popen([*command, str(number)], env=environment, start_new_session=True)
        for number in range(1, devices)
    ]
    try:
        yield Rank(0, port)
    finally:
        for child in children:
            child.kill()
            child.wait()
        if children and torch.distributed.is_initialized():
            torch.distributed.destroy_process_group()
