"""The path that trainer=gpu takes, on CPU."""

from dataclasses import replace

import pytest
import torch

from qraq.agents.base import as_action, query_scores
from tests.helpers import agent_for, simulated


def with_fixed_shapes(agent):
    agent.plan = replace(agent.plan, fixed_shapes=True)
    return agent


@pytest.mark.parametrize(("model", "names"), [("impRL", "true"), ("baseSL", "from_subject")])
def test_a_step_never_reads_from_the_device(model, names):
    """Meta tensors have no values, so any wait for one would raise."""
    agent = with_fixed_shapes(agent_for(f"model={model}", f"departures.canonical_names={names}")).to("meta")
    loss, _ = agent.loss(simulated("alias", 8).to(torch.device("meta")))
    loss.backward()
    assert agent.network.readers[0].encoder.words.grad.is_meta


def test_a_step_is_one_graph_with_the_same_loss_and_gradient():
    agent, batch = (
        agent_for("model=impRL", "data=loc_tiny", "departures.canonical_names=from_subject"),
        simulated("loc_tiny", 64),
    )
    batch = batch._replace(costs=batch.costs * torch.randint(1, 4, batch.costs.shape))
    # Greedy play, since random numbers fall differently over filler.
    agent.explore = lambda scores: as_action(query_scores(scores).argmax(1), scores.answer.argmax(1), scores)
    results = []
    for loss_of in (agent.loss, torch.compile(agent.loss, fullgraph=True, backend="aot_eager")):
        loss, figures = loss_of(batch)
        results.append((loss, figures, torch.autograd.grad(loss, list(agent.parameters()))))
        with_fixed_shapes(agent)
    assert 64 < results[0][1]["decisions"] < 3 * 64
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)
