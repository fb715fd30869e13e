import pytest
import torch

from qraq.errors import QraqError
from qraq.simulator.spec import load_spec
from qraq.training.data import Schedule, TrainingBatches
from qraq.training.growth import stages_of

SPEC, TEN_STEPS = load_spec("loc_long"), Schedule(320, 32, 32)


def batches(growth):
    return TrainingBatches(SPEC, TEN_STEPS, seed=0, rank=0, stages=stages_of(growth, SPEC))


def longest(growth):
    return [int((batches(growth)[step].words[:, 1:, 0] > 0).sum(1).max()) for step in range(10)]


def test_stories_grow_in_four_stages_and_then_are_the_dataset_s_own():
    assert longest(0.8) == [10, 10, 12, 12, 15, 15, 17, 17, *longest(0)[8:]]
    assert torch.equal(batches(0.8)[8].words, batches(0)[8].words)


def test_listed_stages_change_the_fields_that_they_name():
    stages = [{"until": 0.1, "sentences": [9, 9]}, {"until": 0.5, "sentences": [11, 11]}]
    assert longest(stages) == [9, 11, 11, 11, 11, *longest(0)[5:]]


@pytest.mark.parametrize(
    ("growth", "message"),
    [
        ("half", "growth: must be from 0 to 1"),
        ([0.5], "stage 1: needs an `until`"),
        ([{"until": 0.5}, {"until": 0.2}], "stage 2: needs an `until`"),
        ([{"until": 0.5, "sentence": [9, 9]}], "stage 1: .* field called 'sentence'"),
        ([{"until": 0.5, "names_in_vocabulary": 10}], "stage 1: must keep the dataset's words"),
    ],
)
def test_a_bad_stage_is_named(growth, message):
    with pytest.raises(QraqError, match=message):
        stages_of(growth, SPEC)
