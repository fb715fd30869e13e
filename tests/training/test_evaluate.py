import json
import re

import pytest

import qraq
from qraq import QraqError
from qraq.episodes.metrics import METRICS
from qraq.paths import PRETRAINED
from qraq.reports.results import gather, group
from qraq.story.files import from_record
from qraq.training.evaluate import assess
from qraq.training.train import train
from tests.brute_force import rescore
from tests.helpers import config_for, json_lines, small_run

OTHER_WORDS = {
    "Ada": "Zoë",
    "Ben": "Ada",
    "Cleo": "Wei",
    "kitchen": "engine room",
    "garden": "kitchen",
    "key": "TV",
}


def evaluation(folder, *overrides, **paths):
    config = config_for("logger=none", *overrides, name="evaluate")
    return assess(config | {key: str(path) for key, path in paths.items()} | {"run_dir": str(folder)})


def in_other_words(path, data, count, **fields):
    text = "".join(json.dumps(record) + "\n" for record in qraq.generate(data, count, seed=9, **fields))
    path.write_text(re.sub(r"\w+", lambda word: OTHER_WORDS.get(word[0], word[0]), text))
    return path


@pytest.fixture(scope="module")
def memory_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("memory")
    return folder / "checkpoints" / "best.ckpt", train(small_run(folder))


def test_a_checkpoint_scores_on_its_own_data_as_it_did_in_training(memory_run, tmp_path):
    checkpoint, trained = memory_run
    metrics = evaluation(tmp_path, checkpoint=checkpoint)
    assert all(metrics[key] == trained[key] for key in (*METRICS, "fingerprint", "by_depth"))


def test_a_memory_network_plays_long_stories_in_words_it_never_saw(memory_run, tmp_path):
    problems = in_other_words(tmp_path / "p.jsonl", "loc", 20, sentences=200, paraphrases=True)
    metrics = evaluation(tmp_path / "out", checkpoint=memory_run[0], problems=problems)
    records, lines = json_lines(problems), json_lines(tmp_path / "out" / "trajectories.jsonl")
    assert [line["id"] for line in lines] == [record["id"] for record in records]
    assert all(
        line["answer"] in from_record(record).rooms for line, record in zip(lines, records, strict=True)
    )
    assert {key: metrics[key] for key in METRICS} == rescore(list(map(from_record, records)), lines)


def test_a_memory_network_refuses_more_people_than_it_has_names(memory_run, tmp_path):
    problems = in_other_words(tmp_path / "p.jsonl", "loc_long", 1, people=7)
    with pytest.raises(QraqError, match=r"p\.jsonl:1: the story has 7 people, but .* 5"):
        evaluation(tmp_path / "out", checkpoint=memory_run[0], problems=problems)
    assert not (tmp_path / "out").exists()


def test_the_bundled_agent_plays_well_in_other_words(tmp_path):
    metrics = evaluation(
        tmp_path / "out", "agent=pretrained", problems=in_other_words(tmp_path / "p.jsonl", "mixed", 400)
    )
    assert metrics["answer_accuracy"] >= 0.97
    assert metrics["trajectory_completeness"] >= 0.9
    assert PRETRAINED.stat().st_size < 2_000_000


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ([], "either checkpoint=FILE or agent=NAME"),
        (["agent=orcale"], "Choose from: oracle"),
        (["agent=llm"], "llm.base_url"),
    ],
)
def test_a_missing_or_mistyped_agent_is_explained(overrides, message, tmp_path):
    with pytest.raises(QraqError, match=message):
        evaluation(tmp_path, *overrides)


def test_playing_part_of_a_set_or_the_validation_set_is_labelled_even_alone(tmp_path):
    small = ("agent=oracle", "data=loc_tiny", "data.validation_size=30")
    metrics = evaluation(tmp_path, *small, "split=validation", "limit=10")
    assert (metrics["split"], metrics["limit"]) == ("validation", 10)
    ((row, _),) = group(gather([tmp_path])[0])
    assert row["variant"] == "data.validation_size=30 limit=10 split=validation"
