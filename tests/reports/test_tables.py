import csv
import io
import json

import pytest
import yaml

from qraq.episodes.metrics import METRICS
from qraq.reports.formats import as_csv, as_latex, as_markdown, as_terminal
from qraq.reports.tables import gather, over_seeds, per_run


def finished(folder, seed, value, lr=0.1, model="impRL", **more):
    folder.mkdir(parents=True)
    (folder / "run.json").write_text("{}")
    (folder / "config.yaml").write_text(
        yaml.dump({"seed": seed, "run_dir": str(folder), "optimizer": {"lr": lr}})
    )
    names = {"model": model, "data": "alias", "recipe": "default", "seed": seed, "fingerprint": "f"}
    (folder / "metrics.json").write_text(json.dumps(dict.fromkeys(METRICS, value) | names | more))


def test_only_seeds_are_averaged(tmp_path):
    for seed, value in enumerate([0.5, 0.6, 0.7]):
        finished(tmp_path / f"a{seed}", seed, value, query_accuracy=None)
    finished(tmp_path / "repeat", 0, 0.5, query_accuracy=None)
    finished(tmp_path / "b", 0, 0.9, lr=0.2)
    finished(tmp_path / "killed", 3, 0)
    (tmp_path / "killed" / "metrics.json").unlink()
    runs, unfinished = gather([tmp_path, tmp_path / "a0"])
    first, second = over_seeds(runs)
    assert (first["variant"], first["seeds"], first["query_accuracy"]) == ("optimizer.lr=0.1", 3, None)
    assert (first["answer_accuracy"], first["answer_accuracy_std"]) == pytest.approx((0.6, 0.1))
    assert (second["variant"], second["answer_accuracy"], second["answer_accuracy_std"]) == (
        "optimizer.lr=0.2",
        0.9,
        None,
    )
    assert "60.0 ± 10.0" in as_terminal([first, second])
    assert (len(per_run(runs)), unfinished) == (5, [tmp_path / "killed"])


def test_a_changed_dataset_and_a_transfer_say_so(tmp_path):
    transfer = {"loc": dict.fromkeys(METRICS, 0.2) | {"fingerprint": "g"}}
    finished(tmp_path / "a", 0, 0.5, data_overrides={"people": [2, 2]}, also_test=transfer)
    rows = over_seeds(gather([tmp_path]).runs)
    assert [(row["data"], row["variant"], row["answer_accuracy"]) for row in rows] == [
        ("alias", "data.people=[2, 2]", 0.5),
        ("loc", "trained_on=alias", 0.2),
    ]


def test_names_stay_text_in_every_format(tmp_path):
    finished(tmp_path / "a", 0, 0.5, model="=A1|<b>_x & 5%")
    rows = over_seeds(gather([tmp_path]).runs)
    assert next(csv.DictReader(io.StringIO(as_csv(rows))))["model"] == "'=A1|<b>_x & 5%"
    assert r"| =A1\|\<b\>\_x \& 5% |" in as_markdown(rows)
    assert r"=A1\textbar{}\textless{}b\textgreater{}\_x \& 5\% & alias" in as_latex(rows)


def test_a_departure_that_the_model_does_not_use_splits_no_seeds(tmp_path):
    for seed in (0, 1):
        finished(tmp_path / str(seed), seed, 0.5)
        (tmp_path / str(seed) / "config.yaml").write_text(yaml.dump({"departures": {"hindsight": seed}}))
    assert [(row["variant"], row["seeds"]) for row in over_seeds(gather([tmp_path]).runs)] == [("", 2)]
