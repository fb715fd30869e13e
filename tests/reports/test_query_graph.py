from dataclasses import replace
from xml.etree import ElementTree

from qraq.api import solution_of
from qraq.oracle.solution import Solution
from qraq.reports.query_graph import draw_graph
from tests.helpers import COIN_FLIP


def test_names_are_drawn_as_written():
    room = r"<b>R&amp\N room</b>"
    problem = solution_of(COIN_FLIP).problem  # no story can name such a room, but a program can
    sentences = tuple(
        each._replace(room=room) if each.room == "attic" else each for each in problem.sentences
    )
    svg = ElementTree.fromstring(draw_graph(Solution(replace(problem, sentences=sentences))))
    assert {room, "Where is Ada?", "$v = Ben", "hall"} <= {text.strip() for text in svg.itertext()}


def test_the_true_edge_is_bold_and_settled_nodes_are_doubled():
    dot = draw_graph(solution_of(COIN_FLIP), "dot").decode()
    assert ["Ben" in statement for statement in dot.split(";") if "style=bold" in statement] == [True]
    assert dot.count("peripheries=2") == 2
