import pytest
import torch

from qraq.agents.ppo import advantages, clipped_gain
from qraq.episodes.loop import Decisions


def test_an_advantage_sums_its_episode_s_later_surprises():
    decisions = Decisions(torch.tensor([0, 1, 1, 1]), torch.tensor([0, 0, 1, 2]), None, None, None)
    summed = advantages(torch.tensor([5.0, 1, 2, 4]), decisions, size=2, turns=3, trace=0.5)
    assert summed.tolist() == [5, 1 + 2 / 2 + 4 / 4, 2 + 4 / 2, 4]


def test_the_gain_stops_rising_past_the_clip_but_not_falling():
    ratio, advantage = torch.tensor([1.1, 2, 0.5, 0.5, 2]), torch.tensor([1.0, 1, 1, -1, -1])
    assert clipped_gain(ratio, advantage, 0.2).tolist() == pytest.approx([1.1, 1.2, 0.5, -0.8, -2])
