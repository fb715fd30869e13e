"""These need a GPU. tests/agents/test_fixed_shapes.py checks what it can of the same path without one."""

import pytest
import torch

from qraq.training.train import train
from tests.helpers import agent_for, opening, simulated, small_run

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.mark.parametrize("model", ["impRL", "baseSL", "slotRL", "transformerRL"])
def test_a_gpu_gives_the_cpu_s_scores_and_gradient(model):
    agent, batch, results = agent_for(f"model={model}", "data=priced"), simulated("priced", 40), []
    for device in map(torch.device, ("cpu", "cuda")):
        seen = opening(batch)
        scores = agent.to(device)(seen._make(part.to(device) for part in seen))
        loss = sum(part.clamp(min=-100).sin().mean() for part in scores)
        gradients = torch.autograd.grad(loss, list(agent.parameters()), materialize_grads=True)
        results.append([part.cpu() for part in (*scores, *gradients)])
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-2)


@pytest.mark.parametrize("model", ["impRL", "impSL", "impPPO", "slotSL", "slotRL", "transformerRL"])
def test_every_learner_trains_on_a_gpu(model, tmp_path):
    metrics = train(small_run(tmp_path, f"model={model}", "trainer=gpu") | {"overrides": []})
    assert metrics["episodes"] == 640
    assert torch.cuda.get_device_name() in metrics["hardware"]
