import random
import re

import pytest

import qraq
from qraq import QraqError
from qraq.simulator.records import split_problems
from qraq.simulator.spec import dataset_names, load_spec
from qraq.story import reading
from qraq.story.english import everyday, lexicon
from qraq.story.files import from_record, to_record
from qraq.story.problem import CLOSED
from tests.story.helpers import read, refusal

VALID = """Ada and Ben are in the living room.
The key is in the hall.
Ada goes to the hall and picks up the key.
Someone goes from the living room to the hall.
Ada gives the key to Ben.
$v drops the key.
Where is the key?"""
STRAYS = lexicon.listed(
    """* _ # ( ) , - / ~ \u2019 \U0001f600 too again quickly briefly hardly almost indoors instead well and
    but or so because then later yesterday tomorrow afterwards twice not ! early overnight"""
) | {"at noon", "last week", "for a while", "next morning", "on Monday", "after that", "some day"}
COIN = "Ada and Ben are in the hall.\n$v goes to the attic.\n$w goes to the yard.\nWhere is Ada?\n"


@pytest.mark.parametrize("data", dataset_names())
def test_every_generated_problem_reads_back_as_itself(data, monkeypatch):
    problems = list(split_problems(load_spec(data, test_size=20), "test"))
    assert [from_record(to_record(problem)) for problem in problems] == problems
    monkeypatch.setattr(reading, "_read_alone", lambda *_: None)  # the quick way is only a cache
    assert [read(problem.text()).revealing({}) for problem in problems] == [p.revealing({}) for p in problems]


@pytest.mark.parametrize("stray", sorted(STRAYS))
def test_a_stray_word_anywhere_changes_nothing_or_is_refused(stray):
    expected = read(VALID).plain_text()
    for at in (at for at, character in enumerate(f" {VALID} ") if character in " .?\n"):
        story = f"{VALID[: max(at - 1, 0)]} {stray} {VALID[max(at - 1, 0) :]}"
        if re.search("(?m)^ #", story):  # a comment
            continue
        try:
            problem = read(story)
            qraq.solve(story)
        except QraqError as error:
            assert str(error).startswith("story:")
        else:
            assert problem.plain_text() == expected, story


def test_a_fuzz_of_words_gives_labels_or_our_own_error():
    chance, outcomes = random.Random(0), set()
    words = sorted({*lexicon.FUNCTION_WORDS, *lexicon.INFLECTED_VERBS, *everyday.FURNITURE})
    common = [
        *VALID.split(),
        *sorted(lexicon.listed("she it they there so does with something room leaves")),
        "\n",
    ]
    for _ in range(200):
        story = VALID.replace("\n", " \n ").split(" ")
        for _ in range(chance.randint(1, 2)):
            at, source = chance.randrange(len(story)), chance.choice([words, common, common])
            story[at : at + chance.randint(0, 2)] = chance.sample(source, chance.randint(0, 2))
        try:
            outcomes.add(bool(qraq.solve(" ".join(story))["possible_answers"]))
        except QraqError as error:
            outcomes.add(str(error)[:5])
    assert outcomes == {True, "story"}


@pytest.mark.parametrize("line", ["Costs: $v = 5; $w = closed", "GT. $v = Ben\nCosts. $v=5, $w=Closed."])
def test_costs_are_read(line):
    assert read(COIN + line).costs == {"$v": 5, "$w": CLOSED}


@pytest.mark.parametrize("cost", ["0", "1.5", "dear", "-1", "1001", "1e2"])
def test_a_cost_that_is_no_whole_number_in_range_is_refused_at_its_line(cost):
    wanted = f'the cost of $v must be a whole number from 1 to 1,000 or "closed", not {cost}.'
    assert refusal(f"{COIN}Costs: $v = {cost}") == f"story:5: {wanted}"


@pytest.mark.parametrize("cost", [0, 1.5, "dear", True, [2]])
def test_so_is_one_in_a_record(cost):
    with pytest.raises(QraqError, match=r"^file:7: the cost of \$v must be"):
        from_record(to_record(read(COIN)) | {"costs": {"$v": cost}}, "file:7")


def test_a_cost_needs_one_variable_of_the_story():
    assert refusal(f"{COIN}Costs: $z = 2").startswith("story:5: a cost is given for $z, which is no variable")
    assert refusal(f"{COIN}Costs: $v = 2\n$v = 3") == "story:6: $v is given two costs."


def test_the_writers_words_survive_a_record_and_reach_a_language_model():
    problem = read(f"{VALID}\nGT. $1 = Ben\nCosts: $1 = 3")
    again = from_record(to_record(problem))
    assert (again, again.text()) == (problem, problem.text())
    prompt = str(qraq.Episode(to_record(problem)).messages)
    assert "Ada goes to the hall and picks up the key." in prompt and "Ada picks up" not in prompt
