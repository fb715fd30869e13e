import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qraq.simulator.spec import dataset_names, load_spec
from qraq.simulator.stream import ProblemStream


@pytest.mark.parametrize("data", dataset_names())
@settings(max_examples=6)
@given(st.floats(0.01, 0.99))
def test_a_shrunk_spec_has_the_same_words_and_its_problems_fit_the_original(data, size):
    spec = load_spec(data)
    shrunk = spec.shrunk(size)
    assert shrunk.vocabulary == spec.vocabulary
    assert all(small <= large for small, large in zip(shrunk.shape, spec.shape, strict=True))
    assert ProblemStream(shrunk).read(0, 20).rooms[:, 0].all()


def test_shrinking_scales_the_events_and_the_variables():
    shrunk = load_spec("frontier").shrunk(0.5)
    assert (shrunk.sentences, shrunk.variables, shrunk.least_cost) == ((18, 34), (2, 7), None)
