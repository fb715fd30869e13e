"""The datasets that weigh costs: their fixed splits, with every label and plan, and what they must show."""

import hashlib
import json
from functools import cache

import pytest

import qraq
from qraq.simulator.spec import load_spec

# Validation, then test. Changing one makes a new version of that dataset.
DIGESTS = {
    "priced": ["248e4db218957b92", "4f20b3c1522f8307"],
    "chain": ["07b60e29d9267277", "5366a763b6d71b2e"],
    "frontier": ["4fa82eadad99758c", "e2243f577bff9ddf"],
    "everything": ["1e407c3991a6811e", "d04763de31c6aebe"],
}
RECORDED = (
    *("id", "context", "events", "question", "truth", "answer", "possible_answers", "relevant", "depth"),
    *("costs", "least_cost", "best_queries"),
)


@cache
def records_of(data, split):
    return list(qraq.generate(data, load_spec(data).size_of(split), split=split))


def digest_of(records):
    text = json.dumps([[record[key] for key in RECORDED] for record in records])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@pytest.mark.parametrize("data", DIGESTS)
def test_fixed_splits_keep_their_texts_labels_and_plans(data):
    splits = [records_of(data, split) for split in ("validation", "test")]
    assert list(map(digest_of, splits)) == DIGESTS[data]
    assert all(record["least_cost"] is not None for records in splits for record in records)
