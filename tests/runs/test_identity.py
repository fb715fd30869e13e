from qraq.runs.identity import naming, notable, read_config, saw_labels, settings
from tests.helpers import ROOT

STORED = ROOT / "tests" / "stored"


def test_where_and_how_fast_are_no_part_of_a_run():
    config = {
        "run_dir": "a",
        "logger": {"name": "b"},
        "llm": {"timeout": 1, "base_url": "c"},
        "sizes": [2e3, 0.5],
    }
    assert repr(settings(config)) == repr({"llm.base_url": "c", "sizes": [2000, 0.5]})


def test_overrides_are_sorted_into_those_that_change_a_run_and_those_that_name_it():
    overrides = ["model=impRL", "+logger.name=a", "hydra/launcher=joblib", "threads=2", "data.people=3"]
    assert notable(overrides) == {"data.people": "3"}
    assert list(naming(overrides)) == ["model", "threads", "data.people"]


def test_stored_runs_are_known_to_have_seen_labels_or_not():
    assert saw_labels(read_config(STORED / "unfinished_0.1.0"))
    assert not saw_labels(read_config(STORED / "0.2.0" / "unfinished"))
