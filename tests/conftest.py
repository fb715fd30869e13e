import os

import pytest
import torch
from hypothesis import HealthCheck, settings

settings.register_profile("quick", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("quick")
torch.set_num_threads(1)


@pytest.fixture(autouse=True, scope="session")
def no_accounts(tmp_path_factory):
    """No test may find a developer's keys, and so none can reach a hosted service."""
    for name in [name for name in os.environ if name.startswith(("WANDB_", "OPENAI_"))]:
        del os.environ[name]
    empty = tmp_path_factory.mktemp("home")
    os.environ.update(NETRC=str(empty / "netrc"), WANDB_CONFIG_DIR=str(empty))


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
