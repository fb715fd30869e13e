import json
import re
import tracemalloc

import pytest

import qraq
from qraq import QraqError
from qraq.episodes import encoding
from qraq.episodes.metrics import METRICS
from qraq.paths import PRETRAINED
from qraq.reports.closing_table import print_results
from qraq.story.files import from_record
from qraq.training import evaluate
from qraq.training.evaluate import assess
from tests.brute_force import rescore
from tests.helpers import config_for, json_lines, metrics_in
from tests.reports.fixtures import DEAR, STORED, rows_of
from tests.reports.fixtures import qraq as command

MEMORY_RUN = STORED / "0.2.0" / "finished_memory"
BEST, LAST = (MEMORY_RUN / "checkpoints" / f"{name}.ckpt" for name in ("best", "last"))
ENGLISH = "Ada and Ben were in the hall. Someone hurried to the attic. Where is Ada?\nGT. $1 = Ben"
BABI = """\
1 Ada journeyed to the attic.
2 Ben travelled to the hall.
3 Where is Ada? \tattic\t1
4 Ada went back to the study.
5 Where is Ada? \tstudy\t4
"""
OTHER_WORDS = {
    "Ada": "Zoë",
    "Ben": "Ada",
    "Cleo": "Wei",
    "kitchen": "engine room",
    "garden": "kitchen",
    "key": "TV",
}


def evaluation(folder, *overrides, **paths):
    config = config_for("logger=none", *overrides, name="evaluate") | {"overrides": list(overrides)}
    return assess(config | {key: str(path) for key, path in paths.items()} | {"run_dir": str(folder)})


def written(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def in_other_words(path, data, count, **fields):
    text = written(path, *qraq.generate(data, count, seed=9, **fields)).read_text()
    path.write_text(re.sub(r"\w+", lambda word: OTHER_WORDS.get(word[0], word[0]), text))
    return path


def test_a_run_s_checkpoints_score_as_it_did_and_are_reported_apart(tmp_path):
    metrics, trained = evaluation(tmp_path / "best", checkpoint=BEST), metrics_in(MEMORY_RUN)
    assert all(metrics[key] == trained[key] for key in (*METRICS, "fingerprint"))
    assert (metrics["notes"], metrics["reference"]["optimal"]["efficiency"]) == ([], 1)
    evaluation(tmp_path / "last", checkpoint=LAST)
    assert ["checkpoint=last" in row["variant"] for row in rows_of("report", tmp_path)] == [True, False]
    assert {row["difference"] for row in rows_of("compare", MEMORY_RUN, tmp_path / "best")} == {"0.0"}
    now, then = (command("diagnose", run) for run in (tmp_path / "best", MEMORY_RUN))
    assert now.partition("By ending")[2] == then.partition("By ending")[2] != ""
    assert re.search(r"\noptimal +100.0 +100.0 .*\nfollow ", now)


def test_a_memory_network_plays_long_stories_in_words_it_never_saw(tmp_path):
    problems = in_other_words(tmp_path / "p.jsonl", "loc", 20, sentences=200, paraphrases=True)
    metrics = evaluation(tmp_path / "out", checkpoint=BEST, problems=problems)
    records, lines = json_lines(problems), json_lines(tmp_path / "out" / "trajectories.jsonl")
    assert [line["id"] for line in lines] == [record["id"] for record in records]
    assert all(
        line["answer"] in from_record(record).rooms for line, record in zip(lines, records, strict=True)
    )
    assert {key: metrics[key] for key in METRICS} == rescore(list(map(from_record, records)), lines)
    assert metrics["reworded"] == 20
    assert "plain forms" in metrics["notes"][0]


def test_a_memory_network_refuses_more_people_than_it_has_names(tmp_path):
    crowd = DEAR | {
        "context": [*DEAR["context"], *(f"{a}{b}o is in the porch." for a in "KLMNP" for b in "aeiou")]
    }
    with pytest.raises(QraqError, match=r"p\.jsonl:1: the story has 27 people, but .* 20"):
        evaluation(tmp_path / "out", checkpoint=BEST, problems=written(tmp_path / "p.jsonl", crowd))
    assert not (tmp_path / "out").exists()


def test_the_closing_table_says_what_an_older_network_cannot_do(tmp_path, capsys):
    closed = DEAR | {"costs": {"$a": "closed", "$b": "closed"}}
    metrics = evaluation(
        tmp_path / "out", checkpoint=BEST, problems=written(tmp_path / "p.jsonl", DEAR, closed)
    )
    assert (metrics["sees_costs"], metrics["says_cannot_tell"]) == (False, False)
    print_results(metrics | {"model": "net\x1b[2J"}, "out")
    shown = capsys.readouterr().out
    for words in (
        "cannot see costs",
        'cannot say "cannot tell"',
        "efficiency",
        "optimal",
        "follow",
        "Endings:",
        r"net\x1b",
    ):
        assert words in shown


@pytest.mark.parametrize("text", [ENGLISH, BABI])
def test_a_network_gets_plain_english_and_babi_in_plain_forms(text, tmp_path):
    (file := tmp_path / "stories.txt").write_text(text)
    metrics = evaluation(tmp_path / "net", "agent=pretrained", problems=file)
    assert metrics["reworded"] == metrics["problems"] == text.count("?")
    evaluation(tmp_path / "random", "agent=random", problems=file)
    assert rows_of("compare", tmp_path / "net", tmp_path / "random")
    assert f"over {text.count('?')} episodes" in command("diagnose", tmp_path / "net")


def test_the_bundled_agent_plays_well_in_other_words(tmp_path):
    problems = in_other_words(tmp_path / "p.jsonl", "mixed", 400)
    metrics = evaluation(tmp_path / "out", "agent=pretrained", problems=problems)
    assert metrics["answer_accuracy"] >= 0.97
    assert metrics["trajectory_completeness"] >= 0.9
    assert PRETRAINED.stat().st_size < 2_000_000


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ([], "either checkpoint=FILE or agent=NAME"),
        (["agent=orcale"], "Choose from: .*oracle"),
        (["agent=llm"], "llm.model"),
        (["agent=pretrained", "llm.model=m"], "llm.model: is read only with agent=llm"),
        (["agent=pretrained", "seed=1"], "seed: would change nothing"),
        (["agent=oracle", "problems=p.jsonl", "split=validation"], "split: is read only for a dataset"),
        (["agent=oracle", "problems=p.jsonl", "data=loc"], "not both"),
        (["agent=oracle", "data=loc", "data.train_size=5"], "only in training"),
        (["agent=oracle", "+data.test_size=5"], "name one too"),
        (["agent=oracle", "split=train"], "Choose from: validation"),
    ],
)
def test_a_setting_that_is_wrong_or_would_go_unread_is_refused(overrides, message, tmp_path):
    with pytest.raises(QraqError, match=message):
        evaluation(tmp_path, *overrides)


def test_playing_part_of_a_set_or_the_validation_set_is_labelled_even_alone(tmp_path):
    small = ("agent=oracle", "data=loc_tiny", "data.validation_size=30")
    metrics = evaluation(tmp_path, *small, "split=validation", "limit=10")
    assert (metrics["split"], metrics["limit"]) == ("validation", 10)
    assert [row["variant"] for row in rows_of("report", tmp_path)] == [
        "data.validation_size=30 limit=10 split=validation"
    ]
    assert "over 10 episodes" in command("diagnose", tmp_path)


def test_a_used_folder_is_noticed_before_anything_is_played(tmp_path, monkeypatch):
    files = {"problems": written(tmp_path / "p.jsonl", DEAR), "checkpoint": tmp_path / "best.ckpt"}
    files["checkpoint"].write_bytes(BEST.read_bytes())
    metrics = evaluation(tmp_path / "out", **files)
    monkeypatch.delattr(evaluate, "_play")
    assert evaluation(tmp_path / "out", "resume=true", **files) == json.loads(json.dumps(metrics))
    with pytest.raises(QraqError, match="already holds a run"):
        evaluation(tmp_path / "out", **files)
    files["checkpoint"].write_bytes(LAST.read_bytes())
    with pytest.raises(QraqError, match="cannot resume a different run: contents"):
        evaluation(tmp_path / "out", "resume=true", **files)


def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "_BATCH_SENTENCES", 100)
    peaks = {}
    for count in (1, 200, 700):
        problems = written(tmp_path / f"{count}.jsonl", *[DEAR] * count)
        config = config_for("logger=none", "agent=oracle", name="evaluate")
        tracemalloc.start()
        assess(config | {"problems": str(problems), "run_dir": str(tmp_path / str(count))})
        peaks[count] = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peaks[700] - peaks[200] < 500 * 1500  # a solved problem takes several thousand bytes
