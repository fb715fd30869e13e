from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qraq
from qraq import QraqError
from qraq.api import solution_of
from qraq.oracle.solution import Solution
from qraq.story.problem import Problem
from qraq.story.sentences import Sentence
from qraq.story.wordings import PLAIN, Kind
from tests.brute_force import BruteForce, _after, readings_of
from tests.helpers import COIN_FLIP, LAMP

PEOPLE, OBJECTS, ROOMS = ["Ada", "Ben", "Cleo", "Dev"], ["key", "cup"], ["hall", "attic", "porch"]


@st.composite
def stories(draw):
    """Looser than the simulator: any order, shared and doubled variables, unsaid origins, some lies."""
    people, objects = PEOPLE[: draw(st.integers(2, 4))], OBJECTS[: draw(st.integers(0, 2))]
    rooms, truth = st.sampled_from(ROOMS), {}

    def hidden(value):
        names = ["$x", "$y"] if value in OBJECTS else ["$a", "$b", "$c", "$d"]
        name = draw(st.sampled_from([*names, *names, None, None]))
        return name if name and truth.setdefault(name, value) == value else value

    sentences = [
        Sentence(PLAIN[Kind.PLACE_PERSON], who=draw(st.sampled_from([hidden(p), p, p])), room=draw(rooms))
        for p in people
    ]
    sentences += [Sentence(PLAIN[Kind.PLACE_OBJECT], what=thing, room=draw(rooms)) for thing in objects]
    sentences += [
        Sentence(PLAIN[Kind.ALIAS], who=v, name=p) for v, p in truth.items() if draw(st.integers(0, 3)) == 0
    ]
    sentences, state = draw(st.permutations(sentences)), ({}, {}, {})
    for sentence in sentences:
        state = _after(state, sentence, truth)
    for _ in range(draw(st.integers(1, 7))):
        who = draw(st.sampled_from(people))
        options = [
            Sentence(PLAIN[kind], who, thing) for thing in objects for kind in (Kind.PICK_UP, Kind.DROP)
        ] * 3
        options += [Sentence(PLAIN[Kind.MOVE], who, origin=state[0][who], room=room) for room in ROOMS]
        options += [Sentence(PLAIN[Kind.GO], who, room=draw(rooms))]
        event = draw(st.sampled_from([option for option in options if _after(state, option, {})]))
        state = _after(state, event, {})
        if event.origin and draw(st.integers(0, 19)) == 19:
            event = event._replace(origin=draw(rooms))
        sentences.append(event._replace(who=hidden(who), what=event.what and hidden(event.what)))
    subject = draw(st.sampled_from(people + objects))
    kind, field = (Kind.ASK_PERSON, "who") if subject in people else (Kind.ASK_OBJECT, "what")
    problem = Problem(tuple(sentences), Sentence(PLAIN[kind], **{field: subject}))
    return replace(problem, truth={v: truth[v] for v in problem.variables if draw(st.integers(0, 5)) < 5})


@settings(max_examples=400)
@given(stories())
def test_labels_agree_with_brute_force_in_every_state(problem):
    brute = BruteForce(problem)
    if not brute.remaining(frozenset(problem.truth.items())):
        with pytest.raises(QraqError):
            Solution(problem)
        return
    solution = Solution(problem)
    assert brute.labels().items() <= solution.labels().items()
    assert len(solution.readings.answers) == len(readings_of(problem))
    for revealed in range(len(solution.table)):
        names = solution.variable_names(revealed)
        if set(names) <= set(problem.truth):
            replies = frozenset((name, problem.truth[name]) for name in names)
            assert solution.relevant(revealed) == brute.relevant(replies)
            assert solution.possible_answers(revealed) == brute.possible(replies)


def test_two_replies_are_both_relevant_though_neither_narrows_alone():
    solution = solution_of(LAMP)
    assert solution.labels() == {
        "answer": "study",
        "possible_answers": ["hall", "study"],
        "relevant": ["$p", "$q"],
        "depth": 2,
        "least_cost": 2,
        "best_queries": ["$p", "$q"],
    }
    assert solution.possible_answers(0b01) == solution.possible_answers(0b10) == ["hall", "study"]


def test_without_the_truth_there_is_no_depth_or_answer():
    labels = qraq.solve(COIN_FLIP.partition("GT")[0])
    assert labels == {
        "answer": None,
        "possible_answers": ["attic", "hall"],
        "relevant": ["$v"],
        "depth": None,
        "least_cost": 1,
        "best_queries": ["$v"],
    }


@pytest.mark.parametrize(
    ("story", "message"),
    [
        (
            "Ada is in the hall.\nAda goes from the attic to the hall.\nWhere is Ada?",
            "story:2: .*cannot hold: Ada is in the hall by then",
        ),
        ("Ada is in the hall.\nWhere is the key?", "story:2: only the question mentions the key"),
        ("Ada is in the hall.\nAda is in the attic.\nWhere is Ada?", "story:2: .*Ada is in the hall by then"),
        (
            "Ada is in the hall.\nThe key is in the hall.\nAda drops the key.\nWhere is Ada?",
            "story:3: .*cannot be holding the key",
        ),
        (COIN_FLIP.replace("= Ben", "= Zed"), r"\$v = Zed, but the story has no such person"),
        (LAMP.replace("$r = Cleo", "$r = Ada"), r"story:11: the truth says \$r = Ada, but .* only Cleo"),
        (LAMP.replace("answer = study", "answer = hall"), "story:11: .*can only be the study"),
    ],
)
def test_what_cannot_hold_is_named_with_its_line(story, message):
    with pytest.raises(QraqError, match=message):
        qraq.solve(story)


def crowd(people, variables, ending=""):
    placed = "".join(f"P{n} is in the hall.\n" for n in range(people))
    moves = "".join(f"$v{n} goes from the hall to the attic.\n" for n in range(variables))
    return f"{placed}{moves}{ending}Where is P0?"


@pytest.mark.parametrize(
    ("story", "limit"),
    [
        (crowd(9, 7), "20,000 readings"),
        (crowd(20, 17), "16 variables"),
        (crowd(2001, 0), "2000 sentences"),
        (crowd(30, 16, "P1 goes from the cellar to the hall.\n"), "search steps"),
    ],
    ids=["readings", "variables", "sentences", "search"],
)
def test_a_story_past_a_limit_is_refused_by_name(story, limit):
    with pytest.raises(QraqError, match=limit):
        qraq.solve(story)


def test_sixteen_variables_are_solved():
    trip = "$v{0} goes from the hall to the attic.\n$v{0} goes from the attic to the hall.\n"
    aliases = "".join(f"$v{n} is Ben.\n" for n in range(3))
    events = "".join(trip.format(n) for n in range(15)) + "$last goes from the hall to the porch.\n"
    story = f"Ada is in the hall.\nBen is in the hall.\n{aliases}{events}Where is Ada?\nGT. $last = Ada"
    assert qraq.solve(story) == {
        "answer": "porch",
        "possible_answers": ["hall", "porch"],
        "relevant": ["$last"],
        "depth": 1,
        "least_cost": 1,
        "best_queries": ["$last"],
    }
