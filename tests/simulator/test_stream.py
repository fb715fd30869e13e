import numpy as np
import pytest

import qraq
from qraq import QraqError
from qraq.episodes.encoding import encode
from qraq.oracle.solution import Solution
from qraq.simulator.records import problems, split_problems
from qraq.simulator.spec import dataset_names, load_spec
from qraq.simulator.stream import ProblemStream, fixed_split
from qraq.story.arrays import WHAT
from qraq.story.files import fingerprint, from_record
from qraq.story.wordings import PLAIN, Kind
from tests.brute_force import BruteForce

LABELS = ("answer", "possible_answers", "relevant", "depth")
# Sentences, variables, mean depth and depth per variable from Table 1 of Guo et al.; the shares are ours.
STATISTICS = {
    "loc_tiny": ((5, 6), (0, 2), 0.817, 0.734, [38, 42, 20]),
    "loc_names": ((5, 6), (0, 2), 0.872, 0.748, [35, 43, 22]),
    "loc": ((7, 10), (0, 2), 0.558, 0.313, [56, 32, 12]),
    "loc_long": ((15, 20), (0, 3), 0.459, 0.204, [64, 26, 10]),
    "loc_deep": ((19, 23), (5, 10), 5.087, 0.703, [0, 0, 0, 0, 38, 30, 20, 9, 2.7, 0.3]),
    "obj": ((7, 10), (0, 2), 0.543, 0.404, [57, 32, 11]),
    "alias": ((10, 12), (0, 5), 1.066, 0.310, [36, 31, 25, 6.5, 1.4, 0.1]),
    "par": ((10, 12), (0, 0), 0, 0, [100]),
    "mixed": ((7, 20), (0, 6), 1.45, None, [25, 30, 25, 15, 5]),
}
# Validation, then test. Changing one makes a new version of that dataset.
FINGERPRINTS = {
    "alias": ["91e27ecd62d10852", "7d398ae85859270e"],
    "broad": ["b41dcb9df497620c", "371b5494230f0acf"],
    "loc": ["5dd3cc7accab2920", "bdc18dc8374660c8"],
    "loc_deep": ["5c3298d8e1008dc3", "9c747cc2a53a497c"],
    "loc_long": ["c8743ac2789ad698", "51c7e68cabb5d904"],
    "loc_names": ["ffe4d92c27ef7322", "406449e974f2e62a"],
    "loc_tiny": ["d8d92eb932afecca", "9dae403240c0ccf0"],
    "mixed": ["2585b44e1495fc58", "805837c639735c3e"],
    "obj": ["6755e4324e036fa0", "6e50a0f5d94f6500"],
    "par": ["e38f7bffe90f0e08", "1e5c9b17f293bc5e"],
}


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (load_spec(name).variables[1] > 10))
        for name in dataset_names()
    ],
)
def test_labels_agree_with_brute_force(data):
    records = list(qraq.generate(data, 8 if load_spec(data).variables[1] > 8 else 120, seed=5))
    for record in records:
        assert BruteForce(from_record(record)).labels() == {key: record[key] for key in LABELS}


@pytest.mark.parametrize("data", dataset_names())
def test_simulated_arrays_are_those_of_their_text(data):
    spec = load_spec(data)
    stream = ProblemStream(spec)
    from_text = encode(
        [Solution(from_record(record)) for record in qraq.generate(data, 200)], spec.vocabulary
    )
    for simulated, encoded in zip(stream.read(0, 200), from_text, strict=True):
        assert np.array_equal(simulated[tuple(map(slice, encoded.shape))], encoded)


@pytest.mark.parametrize("data", STATISTICS)
def test_the_test_split_has_the_published_statistics(data):
    sentences, variables, mean_depth, per_variable, shares = STATISTICS[data]
    split = fixed_split(load_spec(data), "test")
    lengths, counts = (split.sentences[:, 1:, 0] > 0).sum(1), (split.variables > 0).sum(1)
    assert set(lengths) == set(range(sentences[0], sentences[1] + 1))
    assert set(counts) == set(range(variables[0], variables[1] + 1))
    assert split.depth.mean() == pytest.approx(mean_depth, rel=0.02)
    assert list(100 * np.bincount(split.depth) / split.size) == pytest.approx(shares, abs=1)
    if per_variable:
        assert split.depth.sum() / counts.sum() == pytest.approx(per_variable, rel=0.05)


def test_half_the_questions_are_about_objects_and_half_the_aliases_are_defined():
    assert (fixed_split(load_spec("obj"), "test").sentences[:, 0, WHAT] > 0).mean() == pytest.approx(
        0.5, abs=0.04
    )
    sentences = [s for problem in split_problems(load_spec("alias"), "test") for s in problem.sentences]
    aliases = sum(s.kind == Kind.PLACE_PERSON and s.who[0] == "$" for s in sentences)
    assert sum(s.kind == Kind.ALIAS for s in sentences) / aliases == pytest.approx(0.5, abs=0.04)
    assert {s.wording for s in sentences} <= set(PLAIN.values())


@pytest.mark.parametrize("data", FINGERPRINTS)
def test_fixed_splits_do_not_change(data):
    spec = load_spec(data)
    assert [fingerprint(split_problems(spec, split)) for split in ("validation", "test")] == FINGERPRINTS[
        data
    ]


def test_splits_share_no_text_even_where_stories_repeat():
    spec = load_spec("loc_tiny", rooms=3, names_in_vocabulary=3, variables_in_vocabulary=2, sentences=5)
    texts = {
        split: {p.text() for p in problems(ProblemStream(spec, split), 10_000)}
        for split in ("train", "validation", "test")
    }
    assert len(texts["train"]) < 9_000
    assert len(set.union(*texts.values())) == sum(map(len, texts.values()))


def test_reading_can_start_anywhere_and_seeds_and_ranks_differ():
    spec = load_spec("alias")
    whole = ProblemStream(spec, seed=3).read(0, 700).sentences
    assert np.array_equal(ProblemStream(spec, seed=3).read(250, 600).sentences, whole[250:600])
    others = [ProblemStream(spec, seed=4).read(0, 700), ProblemStream(spec, seed=3, rank=1).read(0, 700)]
    assert (
        len({row.tobytes() for rows in (whole, *(other.sentences for other in others)) for row in rows})
        == 2100
    )


def test_names_say_nothing_of_labels():
    split = ProblemStream(load_spec("alias")).read(0, 40_000)
    relevant = split.relevance[:, :1] >> np.arange(5) & 1
    by_name = [relevant[split.variables == name].mean() for name in np.unique(split.variables)[1:]]
    assert np.ptp(by_name) < 0.03
    answers = np.unique(split.rooms[np.arange(split.size), split.answer], return_counts=True)[1]
    assert np.ptp(answers) / split.size < 0.01


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"people": [5, 2]}, "data.people"),
        ({"people": [2, 30]}, "data.names_in_vocabulary"),
        ({"sentences": [2, 3]}, "data.sentences"),
        ({"variables": [0, 1]}, "data.depth"),
        ({"variables": [0, 5], "depth": [0, 4]}, "data.depth_shares"),
        ({"people": 1}, "data.depth: found no story of depth 1 with data.people"),
        ({"crowding": "lots"}, "data.crowding"),
        ({"peple": 3}, "Choose from: .*people"),
    ],
)
def test_a_spec_that_no_story_can_meet_names_its_field(fields, named):
    with pytest.raises(QraqError, match=named):
        list(qraq.generate("loc", **fields))
