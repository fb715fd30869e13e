import json
import random

import pytest

from qraq import QraqError
from qraq.cli.commands.solve import solve
from qraq.oracle.solution import Solution
from qraq.story.typed import read_any

FILE = """1 Ida grabbed the kite there.
2 Ida travelled to the yard.
3 Where is the kite? \tyard\t1 2
4 Ida discarded the kite.
5 Ida went back to the shed.
6 Where is Ida? \tshed\t5
1 Olaf took the kite there.
2 Olaf left the kite.
3 Ida got the kite there.
4 Ida journeyed to the office.
5 Where is the kite? \toffice\t3 4
"""
MOVES = ["moved", "went", "went back", "journeyed", "travelled"]
TAKES, DROPS = ["got", "grabbed", "picked up", "took"], ["dropped", "discarded", "put down", "left"]


def solved(tmp_path, text):
    path = tmp_path / "qa2_test.txt"
    path.write_bytes(text.encode())
    return [(problem.id, Solution(problem).possible_answers()) for problem in read_any(path)]


@pytest.mark.parametrize("text", [FILE, FILE.replace("\n", "\r\n"), FILE.replace("\t", "  "), FILE.rstrip()])
def test_each_question_is_a_problem_of_the_sentences_before_it(tmp_path, text):
    assert solved(tmp_path, text) == [("3", ["yard"]), ("6", ["shed"]), ("11", ["office"])]


def test_the_command_prints_a_line_for_each_question(tmp_path, capsys):
    (path := tmp_path / "qa2.txt").write_text(FILE)
    solve(path, as_json=True)
    lines = capsys.readouterr().out.splitlines()
    assert [json.loads(line)["answer"] for line in lines] == ["yard", "shed", "office"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tshed", "\tyard", ":6: .*answer = yard, but it can only be the shed"),
        ("4 Ida discarded the kite.\n", "", ":4: a line is missing"),
        ("4 Ida discarded", "Ida discarded", ":4: each line of a bAbI file starts with its number"),
        ("Where is Ida?", "Is Ida in the shed?", ":6: .*cannot be read"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, message):
    with pytest.raises(QraqError, match=message):
        solved(tmp_path, FILE.replace(old, new))


def simulated(chance):
    """Lines of a world whose start is never told, with a question whenever someone carries an object off."""
    rooms = ["hallway", "office", "garden"]
    room_of = {word: chance.choice(rooms) for word in ("Ida", "Olaf", "Petra", "kite", "melon")}
    holders = {}
    for _ in range(90):
        who, what = chance.choice(["Ida", "Olaf", "Petra"]), chance.choice(["kite", "melon"])
        there = chance.choice(["", " there"])
        if what not in holders and room_of[what] == room_of[who]:
            holders[what] = who
            yield f"{who} {chance.choice(TAKES)} the {what}{there}."
        elif holders.get(what) == who and chance.random() < 0.5:
            del holders[what]
            yield f"{who} {chance.choice(DROPS)} the {what}{there}."
        else:
            moved = [who, *(thing for thing, holder in holders.items() if holder == who)]
            room_of |= dict.fromkeys(moved, chance.choice(rooms))
            yield f"{who} {chance.choice(MOVES)} to the {room_of[who]}."
            if chance.random() < 0.3:
                yield f"Where is {'the ' * (len(moved) > 1)}{moved[-1]}? \t{room_of[who]}\t1"


def test_simulated_worlds_get_their_true_answers(tmp_path):
    stories = [list(simulated(random.Random(seed))) for seed in range(8)]
    lines = [f"{number} {line}" for story in stories for number, line in enumerate(story, 1)]
    expected = [(str(number), [line.split("\t")[1]]) for number, line in enumerate(lines, 1) if "?" in line]
    assert len(expected) > 100
    assert solved(tmp_path, "\n".join(lines)) == expected
