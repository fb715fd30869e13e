"""Starting the other ranks of a multi-device run.

Lightning's own launcher would run the whole command again in each of them, sweep and all.
"""

import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from pytorch_lightning.plugins.environments import LightningEnvironment


class Rank(LightningEnvironment):
    """Tells Lightning which rank this process is, and keeps it from looking for Slurm or torchrun."""

    def __init__(self, number: int = 0, port: int = 0) -> None:
        super().__init__()
        self.number, self.port = number, port

    @property
    def creates_processes_externally(self) -> bool:
        return True

    @property
    def main_address(self) -> str:
        return "127.0.0.1"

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
    devices = config["trainer"]["devices"]
    if devices == 1:
        yield Rank()
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "qraq.training.follower", json.dumps(config), str(port)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    # In sessions of their own, so that Ctrl-C reaches rank 0 alone, which saves first.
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
        if torch.distributed.is_initialized():
            torch.distributed.destroy_process_group()
