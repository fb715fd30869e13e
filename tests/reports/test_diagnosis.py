import json
import re

import pytest

from qraq import QraqError
from qraq.reports.diagnosis import Diagnosis
from qraq.reports.replay import episodes
from qraq.reports.results import read_run
from tests.helpers import json_lines, metrics_in
from tests.reports.fixtures import STORED, qraq, rows_of, scripted

SCRIPTS = ["$b attic", "? $a attic", "study", "$b $a attic"]  # efficiencies of 1, 1/5, 0 and 1/5


def test_the_loss_is_shared_out_exactly(tmp_path):
    diagnosis = Diagnosis(episodes(read_run(scripted(tmp_path / "a", SCRIPTS))), worst=2)
    endings, verdicts, bands, *_ = (
        {next(iter(r.values())): r["loss"] for r in rows} for rows in diagnosis.tables().values()
    )
    assert endings == pytest.approx({"right": 0.4, "premature": 0.25})
    assert verdicts == pytest.approx({"unreadable": 0.05, "late": 0.2, "best": 0, "costly": 0.15})
    assert bands == pytest.approx({"over 0, up to 1": 0.65})
    assert [episode.game.problem.id[:2] for episode in diagnosis.worst] == ["p2", "p1"]


def test_a_dialogue_shows_the_better_move_beside_each(tmp_path):
    shown = qraq("diagnose", scripted(tmp_path / "a", SCRIPTS))
    for row in (
        r"ask \$a +Ada +costly +3.00 +ask \$b",
        r"late +4.00 +answer attic",
        r"answer study +premature +ask \$b",
    ):
        assert re.search(row, shown)
    assert "Costs: $a = 4; $b = 1" in shown
    assert r"p2\x1b[2J" in shown
    assert "dialogue" not in qraq("diagnose", tmp_path / "a", "--worst", 0)
    (counts,) = rows_of("report", tmp_path, "--rows", "verdict")
    assert [counts[name] for name in ("best", "premature", "unplanned")] == ["2", "1", "0"]


def test_a_moved_file_can_be_named_and_a_changed_one_is_refused(tmp_path):
    before = qraq("diagnose", folder := scripted(tmp_path / "a", SCRIPTS))
    moved = (tmp_path / "a.jsonl").rename(tmp_path / "moved.jsonl")
    with pytest.raises(QraqError, match="--problems"):
        qraq("diagnose", folder)
    assert qraq("diagnose", folder, "--problems", moved) == before
    moved.write_text(moved.read_text().replace("study", "porch"))
    with pytest.raises(QraqError, match="does not hold the problems"):
        qraq("diagnose", folder, "--problems", moved)


def test_trajectories_that_were_cut_short_are_refused(tmp_path):
    path = scripted(tmp_path / "a", SCRIPTS) / "trajectories.jsonl"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:3]))
    with pytest.raises(QraqError, match="has 3 lines, for 4 problems"):
        qraq("diagnose", path.parent)


def test_a_transcript_of_0_2_0_gives_back_its_unreadable_turns(tmp_path):
    folder = scripted(tmp_path / "a", ["? $a attic"])
    (line,), metrics = json_lines(folder / "trajectories.jsonl"), metrics_in(folder)
    del metrics["verdicts"], line["verdicts"]
    for name, content in [
        ("metrics.json", metrics),
        ("trajectories.jsonl", line),
        ("transcripts.jsonl", {"messages": [{}] * 7}),
    ]:
        (folder / name).write_text(json.dumps(content))
    assert [episode.efficiency for episode in episodes(read_run(folder))] == [0.2]


def test_a_stored_run_is_diagnosed():
    shown = qraq("diagnose", STORED / "0.2.0" / "finished_memory")
    assert all(words in shown for words in ("Efficiency is 26.0% over 100", "pick up", "obj-test-"))
