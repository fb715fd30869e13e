import json
import os
import subprocess
import sys

import pytest

import qraq
from tests.helpers import ROOT, refused, run

LAMP_FILE = ROOT / "examples" / "lamp.txt"


def test_generate_then_solve(tmp_path):
    arguments = ["generate", "--data", "mixed", "--count", "300", "--seed", "2", "--set", "people=[2,3]"]
    first, second = (
        run("qraq", *arguments, env=os.environ | {"PYTHONHASHSEED": seed}).stdout for seed in "12"
    )
    assert first == second
    (tmp_path / "p.jsonl").write_text(first)
    labels = [
        json.loads(line) for line in run("qraq", "solve", tmp_path / "p.jsonl", "--json").stdout.splitlines()
    ]
    records = qraq.generate("mixed", 300, 2, people=[2, 3])
    keys = ("id", "answer", "possible_answers", "relevant", "depth")
    assert [[each[key] for key in keys] for each in labels] == [
        [each[key] for key in keys] for each in records
    ]


@pytest.mark.parametrize(
    ("arguments", "unwanted"), [(["--help"], "numba"), (["solve", str(LAMP_FILE)], "torch")]
)
def test_light_commands_stay_light(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-c", "from qraq.cli.main import main; main()", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports
    assert f" {unwanted}\n" not in imports


def test_graph_writes_a_picture(tmp_path):
    run("qraq", "graph", LAMP_FILE, "-o", tmp_path / "g.PNG")
    assert (tmp_path / "g.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["generate", "--data", "alais"], "Choose from: alias"),
        (["generate", "--set", "people"], "FIELD=VALUE"),
        (["solve", "absent.txt"], "absent.txt: No such file"),
        (["graph", LAMP_FILE, "-o", "g.pdf"], "Choose from: svg"),
        (["graph", LAMP_FILE, "-o", "absent/g.svg"], "could not be saved"),
        (["report", "."], "No finished run"),
    ],
)
def test_bad_input_gets_one_line(arguments, words, tmp_path):
    refused(run("qraq", *arguments, cwd=tmp_path), words)
