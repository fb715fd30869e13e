"""Drawing a query graph with Graphviz."""

import textwrap

import pygraphviz

from qraq.errors import unknown_choice
from qraq.oracle.explanation import amount, either
from qraq.oracle.graph import Node, plan_graph, query_graph
from qraq.oracle.solution import Solution

FORMATS = ("svg", "png", "dot")
_FONT = {"fontname": "Helvetica", "fontsize": "12"}
_PARTIAL = "The whole graph is too large to read: this is one run of queries, with other replies to each."


def _label(*paragraphs: str, width: int = 30) -> str:
    """Graphviz reads backslashes, entities and an opening ``<`` as markup."""
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, width)]
    return "\\n".join(line.replace("\\", "\\\\").replace("&", "&amp;").replace("<", "&lt;") for line in lines)


def _edge_label(solution: Solution, replies: dict[int, set[int]]) -> str:
    alike: dict[str, list[str]] = {}
    for variable, cells in sorted(replies.items()):
        values = either(sorted(solution.numbering.cells[cell] for cell in cells))
        alike.setdefault(values, []).append(solution.problem.variables[variable])
    return _label(*(f" {', '.join(variables)} = {values} " for values, variables in alike.items()), width=24)


def _node_label(solution: Solution, node: Node) -> str:
    costs = solution.problem.costs
    names = [
        f"{name} (costs {costs[name]})" if costs.get(name, 1) > 1 else name
        for name in solution.variable_names(node.asks)
    ]
    to_pay = f"least cost {amount(node.least_cost)}" if node.least_cost else ""
    return _label(
        "ask " + " ".join(names) if names else "", either(solution.room_names(list(node.possible))), to_pay
    )


def draw_graph(solution: Solution, file_format: str = "svg", plan: bool = False) -> bytes:
    """Every relevant query, or with ``plan`` one best query in each state."""
    if file_format not in FORMATS:
        raise unknown_choice("graph format", file_format, FORMATS)
    graph = plan_graph(solution) if plan else query_graph(solution)
    title = _label(solution.problem.lines()[-1], "" if graph.whole else _PARTIAL, width=60)
    picture = pygraphviz.AGraph(directed=True, strict=False, label=title, labelloc="t", pad="0.2", **_FONT)
    picture.node_attr.update(shape="box", style="rounded", **_FONT)
    picture.edge_attr.update(color="gray45", fontcolor="gray25", **_FONT)
    numbers = {node: number for number, node in enumerate(graph.nodes)}
    for node, number in numbers.items():
        picture.add_node(number, label=_node_label(solution, node), peripheries=1 if node.asks else 2)
    for edge, replies in graph.replies.items():
        bold = {"style": "bold", "penwidth": 2.5, "color": "black", "fontcolor": "black"} if edge.true else {}
        picture.add_edge(
            numbers[edge.source], numbers[edge.target], label=_edge_label(solution, replies), **bold
        )
    if file_format == "dot":
        return str(picture.string()).encode()
    return bytes(picture.draw(format=file_format, prog="dot"))
