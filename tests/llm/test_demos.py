import json
import re
from dataclasses import replace
from itertools import islice

import pytest
from typer.testing import CliRunner

import qraq
from qraq import Episode, QraqError
from qraq.api import solution_of
from qraq.llm.demos import demonstrate, dialogues, preference_pairs
from qraq.llm.prompts import FULL, SHORT
from qraq.oracle.solution import Solution, members
from qraq.paths import CONF
from qraq.simulator.spec import load_spec
from qraq.story.wordings import Kind

DATASETS = sorted(path.stem for path in (CONF / "data").glob("*.yaml"))


def rows(make, data, count, prompt=FULL, **fields):
    return list(islice(make(load_spec(data, **fields), 0, prompt, True), count))


def replay(row, messages):
    episode = Episode(json.loads(row["problem"]))
    for message in messages[1::2]:
        episode.step(message["content"])
    return episode


def worlds(problem, values):
    """Where everything is after each sentence of one reading: a room, or "with" its holder."""
    world, history = {}, []
    for sentence in problem.revealing(values)[:-1]:
        who, what, name, kind = sentence.who, sentence.what, sentence.name, sentence.kind
        if kind == Kind.SWAP:
            world[who], world[name] = world[name], world[who]
        elif kind in (Kind.PICK_UP, Kind.GIVE, Kind.HOLD):
            world[what] = f"with {name or who}"
        elif kind != Kind.ALIAS:
            world[what or who] = sentence.room or world[who]
        history.append(dict(world))
    return history


def check_reasoning(text, solution, revealed):
    """Whatever is said of a place or a variable holds in every reading that remains."""
    problem, cells, claims = solution.problem, solution.numbering.cells, 0
    # The oracle blanks out closed variables, so these readings are of the story without its costs.
    told = {slot: solution.truth[slot] for slot in members(revealed)}
    readings = Solution(replace(problem, costs={})).readings.given(told).values.T
    # Those whom nothing has named yet are alike, so any pairing of them with "Stranger1"... must hold.
    known = problem.text({problem.variables[slot]: cells[cell] for slot, cell in told.items()})
    unnamed = [name for name in solution.numbering.people if not re.search(rf"\b{name}\b", known)]
    text = re.sub(r"^Say .*\n", "", text)
    labels = dict(zip(sorted(set(re.findall(r"Stranger\d", text))), unnamed, strict=False))
    text = re.sub(r"Stranger\d", lambda label: labels[label[0]], text)
    for reading in readings[:: max(1, len(readings) // 10)]:
        values = {name: cells[cell] for name, cell in zip(problem.variables, reading, strict=True)}
        history = worlds(problem, values)[problem.context_size - 1 :]
        for line in text.splitlines()[:-1]:
            if case := re.fullmatch(r"If (\$\w) is (\w+): (.*)", line):
                if values[case[1]] != case[2]:
                    continue
                line = case[3]
                assert "cannot hold" not in line
            label, _, rest = line.partition(" ")
            now = {"Start:": 0, "End:": -1}.get(label) if label.endswith(":") else int(label)
            for part in rest.removesuffix(".").split(". "):
                if match := re.fullmatch(r"(\$\w) is (.*)", part):
                    assert values[match[1]] in match[2].split(" or "), line
                early = part.startswith("Before:")
                for who, places in re.findall(r"(?:^|[,:] )(\w+) (?:in |either |(?=with ))([^,]+)", part):
                    assert history[now - early][who] in places.split(" or "), line
                    claims += 1
    assert claims


@pytest.mark.parametrize("data", DATASETS)
def test_dialogues_replay_with_efficiency_one_and_their_reasoning_is_true(data):
    for row in rows(dialogues, data, 8):
        episode = replay(row, row["messages"])
        assert (episode.efficiency, episode.messages[:-1]) == (1, row["messages"])
        solution, revealed = episode.game.solution, 0
        for turn in row["messages"][1::2]:
            verb, word = turn["content"].splitlines()[-1].split(" ", 1)
            check_reasoning(turn["content"], solution, revealed)
            revealed |= 1 << solution.problem.variables.index(word) if verb == "QUERY" else 0
        assert (verb, word) == ("ANSWER", solution.answer)


def test_reasoning_does_not_depend_on_what_the_player_has_not_been_told():
    for row in rows(dialogues, "alias", 40):
        solution = solution_of(json.loads(row["problem"]))
        problem, cells = solution.problem, solution.numbering.cells
        # Another reading, in which anyone whom the story never names has another name.
        names = [cells[cell] for cell in solution.readings.values[:, -1]]
        names = [name if re.search(rf"\b{name}\b", problem.text()) else f"{name}ina" for name in names]
        other = Solution(replace(problem, truth=dict(zip(problem.variables, names, strict=True))))
        assert demonstrate(other, FULL, True)[0][1] == row["messages"][1]


def test_the_wording_of_the_reasoning():
    story = """Ada is in the hall. Ben is in the hall. Cleo is in the hall.
        $v goes from the hall to the attic. Cleo goes from the hall to the study.
        Where is Ada? GT. $v = Ben"""
    messages, _ = demonstrate(solution_of(story), SHORT, True)
    assert [message["content"].splitlines() for message in messages[1:]] == [
        [
            "Start: Ada in hall, Ben in hall, Cleo in hall.",
            "1 $v leaves hall for attic. Ada in hall, Ben in hall, Cleo in hall. $v is Ada or Ben or Cleo. "
            "Ada either hall or attic, Ben either hall or attic, Cleo either hall or attic.",
            "2 Cleo leaves hall for study. $v is Ada or Ben. Cleo in study.",
            "End: Ada either hall or attic. It depends on $v.",
            "QUERY $v",
        ],
        ["$v is Ben."],
        [
            "1 $v leaves hall for attic. $v is Ben. Ada in hall, Ben in attic.",
            "End: Ada in hall.",
            "ANSWER hall",
        ],
    ]


def test_what_no_single_sentence_shows_is_argued_case_by_case():
    story = """Ada is in the hall. Ben is in the hall. $v goes from the hall to the attic.
        $w goes from the hall to the attic. Where is Ada? GT. $v = Ben; $w = Ada"""
    lines = demonstrate(solution_of(story), FULL, True)[0][1]["content"].splitlines()
    assert [line for line in lines if "End:" in line] == [
        "End: Ada either hall or attic.",
        "If $w is Ada: End: Ada in attic.",
        "If $w is Ben: End: Ada in attic.",
    ]


def test_a_pair_is_a_best_query_against_one_with_the_stated_regret():
    for row in rows(preference_pairs, "loc_deep", 15):
        best, worse = (replay(row, row["prompt"] + row[side]) for side in ("chosen", "rejected"))
        assert (set(best.verdicts), worse.regrets[-1]) == ({"best"}, row["regret"])
        assert row["regret"] > 0


def test_a_dataset_with_no_choice_to_make_gives_no_pairs(monkeypatch):
    monkeypatch.setattr("qraq.llm.demos._PATIENCE", 50)
    with pytest.raises(QraqError, match="a best query and a worse one"):
        rows(preference_pairs, "loc", 1, variables=[1, 1], depth=[0, 1], depth_shares=None)


def test_a_story_past_the_planners_budget_is_skipped(monkeypatch):
    monkeypatch.setattr("qraq.oracle.solution.find_plan", lambda *arguments: None)
    assert {len(row["messages"]) for row in rows(dialogues, "loc", 20)} == {2}


def test_the_command_prints_training_problems_only():
    from qraq.cli.main import app

    printed = (
        CliRunner().invoke(app, ["demos", "--data", "loc_tiny", "--count", "1500", "--seed", "3"]).stdout
    )
    lines = [json.loads(line) for line in printed.splitlines()]

    def texts(records):
        return {(*record["context"], *record["events"], record["question"]) for record in records}

    held_out = [
        record for split in ("validation", "test") for record in qraq.generate("loc_tiny", 2000, 0, split)
    ]
    assert not texts(json.loads(line["problem"]) for line in lines) & texts(held_out)
    assert len(lines) == 1500
    assert all(re.fullmatch(r"ANSWER \w+", line["messages"][-1]["content"]) for line in lines)
