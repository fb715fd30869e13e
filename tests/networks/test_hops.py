import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from qraq.networks.hop_kernels import Stories, Weights
from qraq.networks.hops import Table, compiled_reading, plain_reading

WORDS, TIMES = 9, 5


def ragged_stories(size, sentences, features):
    words = torch.randint(1, 1 + WORDS, (size, sentences, 4), dtype=torch.int32)
    present = torch.arange(sentences) < torch.randint(2, 1 + sentences, (size, 1))
    words *= present[..., None] & (torch.arange(4) < torch.randint(1, 5, (size, sentences, 1)))
    ages = torch.randint(2 * TIMES, (size, sentences), dtype=torch.int32) * present
    return Stories(words, ages, torch.randn(size, sentences, features) * present[..., None])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    size=st.sampled_from([1, 3, 16, 37]),
    sentences=st.sampled_from([2, 7, 16, 17, 40]),
    width=st.sampled_from([1, 6, 50, 64, 100]),
    hops=st.sampled_from([1, 4, 16]),
    features=st.sampled_from([0, 3]),
    over_hops=st.booleans(),
)
def test_the_compiled_reading_and_its_gradient_are_the_plain_one_s(
    size, sentences, width, hops, features, over_hops
):
    torch.manual_seed(size + sentences + width)
    stories, results = ragged_stories(size, sentences, features), []
    weights = Weights(
        *(
            (torch.randn(rows, width) / (2 * width**0.5)).requires_grad_()
            for rows in (WORDS, WORDS, TIMES, 3, width)
        )
    )
    for reading in (
        compiled_reading(stories, Table.of(weights), hops, over_hops),
        plain_reading(stories, weights, hops, over_hops)[0],
    ):
        loss = sum((3 * part + 1).sin().sum() for part in reading) / size
        results.append([*reading, *torch.autograd.grad(loss, weights, materialize_grads=True)])
    torch.testing.assert_close(*results, atol=2e-4, rtol=1e-3)


def test_matches_far_apart_give_the_plain_reading():
    torch.manual_seed(0)
    stories = ragged_stories(20, 12, 0)
    weights = Weights(*(5 * torch.randn(rows, 50) for rows in (WORDS, WORDS, TIMES, 0)), torch.eye(50) / 20)
    plain, _ = plain_reading(stories, weights, 2, True)
    assert plain.matches.abs().max() > 100
    torch.testing.assert_close(
        compiled_reading(stories, Table.of(weights), 2, True), plain, atol=1e-2, rtol=0
    )
