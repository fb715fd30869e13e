import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qraq import QraqError
from qraq.simulator.spec import dataset_names, load_spec
from qraq.simulator.stream import ProblemStream
from qraq.story.wordings import PLAIN, WORDINGS, Kind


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
    assert (shrunk.sentences, shrunk.variables, shrunk.least_cost) == ((18, 34), (2, 7), (1, 35))
    assert load_spec("loc_deep").shrunk(0.5).least_cost is None


@pytest.mark.parametrize(
    ("data", "fields", "named"),
    [
        ("everything", {"sentences": [3, 50]}, "data.blend: has frontier, which needs more sentences"),
        ("everything", {"names_in_vocabulary": 10}, "data.blend: has loc_deep, which needs more words"),
        ("everything", {"blend": ["everything"], "blend_shares": [1]}, "a blend itself"),
        ("everything", {"blend": ["loc_dep"], "blend_shares": [1]}, "loc_dep"),
        ("everything", {"blend": "loc"}, "data.blend: must be a list"),
        ("everything", {"blend_shares": [0.5] * 5}, "data.blend_shares"),
        ("chain", {"hiding": [1, 0, 1]}, "data.hiding"),
        ("chain", {"people": 3}, "data.bystander_moves"),
        ("chain", {"least_cost": [13, 14]}, "data.least_cost"),
        ("chain", {"costs": [0]}, "data.costs"),
        ("loc", {"easy_in_reverse": 0.5}, "data.easy_in_reverse"),
    ],
)
def test_a_bad_field_is_named(data, fields, named):
    with pytest.raises(QraqError, match=named):
        load_spec(data, **fields)


def test_a_blend_can_be_read_from_anywhere_and_can_be_dropped():
    spec = load_spec("everything", blend=["loc", "par"], blend_shares=[0.25, 0.75])
    whole = ProblemStream(spec).read(0, 768)
    assert np.array_equal(ProblemStream(spec).read(300, 600).sentences, whole.sentences[300:600])
    assert len({row.tobytes() for row in whole.sentences}) == 768
    assert set((whole.sentences[:, 1:, 0] > 0).sum(1)) == set(range(7, 13))
    own = load_spec("everything", blend=[], sentences=[3, 20], depth=[0, 2])
    assert ProblemStream(own).read(0, 5).size == 5


def test_a_new_last_wording_changes_no_problem(monkeypatch):
    before = ProblemStream(load_spec("mixed"), "test").read(0, 50).sentences
    for module in ("spec", "surface"):
        monkeypatch.setattr(f"qraq.simulator.{module}.WORDINGS", [*WORDINGS, WORDINGS[PLAIN[Kind.MOVE]]])
    assert np.array_equal(ProblemStream(load_spec("mixed"), "test").read(0, 50).sentences, before)


def test_a_spec_that_is_slow_to_draw_says_why(monkeypatch, caplog):
    monkeypatch.setattr("qraq.simulator.stream._SLOW", 0)
    spec = load_spec("chain", least_cost=[11, 12])
    with pytest.raises(QraqError, match=r"data\.least_cost: found no story"):
        ProblemStream(spec).read(0, 10)
    assert "data.least_cost: drawn 0 of the next 10 problems" in caplog.text
