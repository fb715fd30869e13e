import pytest

from qraq import QraqError
from qraq.reports.results import gather, group
from qraq.runs.identity import describe_checkpoint
from tests.reports.fixtures import config_of, evaluated, figures, trained, write_run


def seeds_by_variant(folder):
    groups = group(gather([folder])[0])
    assert len({tuple(each.label.values()) for each in groups}) == len(groups)
    return {each.label["variant"]: len(each.by_seed()) for each in groups}


def test_a_default_that_is_spelled_out_is_the_same_run(tmp_path):
    trained(tmp_path / "a", seed=0, overrides=["episodes=2000"])
    trained(tmp_path / "b", seed=1, overrides=["episodes=2000", "lr_decay=0.6", "threads=2"], threads=2)
    trained(tmp_path / "c", seed=2, overrides=["episodes=2e3"], episodes=2e3, departures={"unused": 1})
    trained(tmp_path / "d", seed=3, overrides=["episodes=2e3", "lr_decay=0.1"], lr_decay=0.1)
    assert seeds_by_variant(tmp_path) == {"episodes=2000": 3, "episodes=2000 lr_decay=0.1": 1}


def test_runs_that_differ_with_no_override_are_told_apart(tmp_path):
    trained(tmp_path / "a")
    trained(tmp_path / "b", lr_decay=0.1)
    assert seeds_by_variant(tmp_path) == {"lr_decay=0.6": 1, "lr_decay=0.1": 1}
    for last in (0, 1):
        trained(tmp_path / f"c{last}", extra=dict.fromkeys("abcde", 1) | {"z": last})
    assert len(seeds_by_variant(tmp_path)) == 4


def test_best_checkpoints_of_seeds_group_and_the_last_stands_apart(tmp_path):
    for seed in range(3):
        evaluated(tmp_path / f"best{seed}", f"run{seed}/best.ckpt", f"b{seed}", seed)
    evaluated(tmp_path / "again", "elsewhere/best.ckpt", "b0")
    evaluated(tmp_path / "last", "run0/last.ckpt", "l0")
    assert seeds_by_variant(tmp_path) == {"": 3, "checkpoint=last": 1}


def test_two_checkpoints_of_one_seed_are_never_averaged(tmp_path):
    evaluated(tmp_path / "early", "run/best.ckpt", "one")
    evaluated(tmp_path / "late", "run/best.ckpt", "two")
    assert seeds_by_variant(tmp_path) == {"weights=one": 1, "weights=two": 1}


@pytest.mark.parametrize("field", ["base_url", "prompt", "request"])
def test_language_models_of_one_name_are_kept_apart(field, tmp_path):
    for name, seed, value in [("a", 0, "one"), ("b", 1, "one"), ("c", 0, "two")]:
        llm = {"model": "m", "concurrency": seed, field: value}
        write_run(
            tmp_path / name, {"agent": "llm", "llm": llm, "limit": None, "overrides": []}, figures(0, seed)
        )
    assert seeds_by_variant(tmp_path) == {f"llm.{field}=one": 2, f"llm.{field}=two": 1}


def test_runs_group_only_if_their_parents_do(tmp_path):
    def child(name, checkpoint, seed, **parent):
        (path := tmp_path / f"{checkpoint}.ckpt").write_text(name)
        trained(tmp_path / name, seed=seed, parent=describe_checkpoint(path, config_of(seed, **parent)))

    child("a", "best", 0)
    child("b", "best", 1)
    assert seeds_by_variant(tmp_path) == {"init_from=impRL/alias/best": 2}
    child("c", "last", 2)
    child("d", "best", 3, episodes=5)
    child("e", "best", 4, saw_labels=True)
    trained(tmp_path / "f", seed=5)
    assert sorted(seeds_by_variant(tmp_path).values()) == [1, 1, 1, 1, 2]


@pytest.mark.parametrize("name", ["config.yaml", "metrics.json"])
@pytest.mark.parametrize("content", ["", "[1]", '{"agent": 1}'])
def test_a_damaged_file_is_named(name, content, tmp_path):
    (trained(tmp_path / "a") / name).write_text(content)
    with pytest.raises(QraqError, match=name):
        gather([tmp_path])
