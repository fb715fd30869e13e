"""Where each query and each reply to it could lead: for all relevant queries, or for the best plan."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from qraq.oracle.plan import find_plan
from qraq.oracle.solution import Readings, Solution, members
from qraq.story.problem import Problem

MAX_NODES = 24
MAX_EDGES = 48
_MAX_WORK = 2_000_000_000  # pairs of readings compared, roughly
_MAX_STATES = 2000
_MAX_REPLIES = 12


class Node(NamedTuple):
    asks: int  # a bit mask
    possible: tuple[int, ...]
    least_cost: float | None = None
    state: bytes = b""  # keeps a plan's look-alike states apart, since what follows them may differ


NodeOf = Callable[[Readings], Node]


class Edge(NamedTuple):
    source: Node
    target: Node
    true: bool  # whether the true values lead this way


@dataclass
class QueryGraph:
    root: Node
    replies: dict[Edge, dict[int, set[int]]] = field(default_factory=dict)  # from variable to cells
    whole: bool = True

    @property
    def nodes(self) -> list[Node]:
        return list(dict.fromkeys([self.root, *(edge.target for edge in self.replies)]))

    def add(self, edge: Edge, variable: int, cell: int) -> None:
        self.replies.setdefault(edge, {}).setdefault(variable, set()).add(cell)


def _relevance_node(readings: Readings) -> Node:
    possible = tuple(readings.possible)
    return Node(
        int(readings.relevance(readings.values[:, 0].copy())[0]) if len(possible) > 1 else 0, possible
    )


def _plan_node(problem: Problem, readings: Readings) -> Node:
    """Of several best queries, the first in the story is drawn."""
    possible = tuple(readings.possible)
    if len(possible) == 1:
        return Node(0, possible)
    plan = find_plan(problem, readings.values, readings.answers)
    if plan is None:
        raise problem.error(-2, "the story is past the planner's budget, so it has no best plan to draw.")
    return Node(
        1 << min(map(problem.variables.index, plan.best)),
        possible,
        plan.least_cost,
        readings.values.tobytes(),
    )


def _is_true(solution: Solution, variable: int, cell: int) -> bool:
    return bool(solution.known >> variable & 1 and solution.truth[variable] == cell)


def _replies(readings: Readings, node: Node) -> Iterator[tuple[int, int, Readings]]:
    for variable in members(node.asks):
        for cell in readings.candidates(variable):
            yield variable, cell, readings.given({variable: cell})


def _whole_graph(solution: Solution, root: Node, node_of: NodeOf) -> QueryGraph | None:
    """None if it is too large to read or to work out."""
    graph, work = QueryGraph(root), 0
    waiting = [(solution.readings, root, True)]
    seen: dict[tuple[bytes, bool], Node] = {}
    while waiting:
        readings, node, on_true_path = waiting.pop(0)
        for variable, cell, remaining in _replies(readings, node):
            true = on_true_path and _is_true(solution, variable, cell)
            if (state := (remaining.values.tobytes(), true)) not in seen:
                seen[state] = node_of(remaining)
                waiting.append((remaining, seen[state], true))
                work += len(remaining.answers) * (len(remaining.answers) + len(solution.table))
            graph.add(Edge(node, seen[state], true), variable, cell)
            work += 100 * len(readings.answers)
            if len(graph.nodes) > MAX_NODES or len(graph.replies) > MAX_EDGES:
                return None
            if work > _MAX_WORK or len(seen) > _MAX_STATES:
                return None
    _drop_twins_of_true_edges(graph)
    return graph


def _drop_twins_of_true_edges(graph: QueryGraph) -> None:
    """A node can be reached both on and off the true path. A reply that is drawn bold is not drawn again."""
    for edge in [edge for edge in graph.replies if not edge.true]:
        bold = graph.replies.get(edge._replace(true=True), {})
        rest = {
            variable: cells - bold.get(variable, set()) for variable, cells in graph.replies[edge].items()
        }
        graph.replies[edge] = {variable: cells for variable, cells in rest.items() if cells}
        if not graph.replies[edge]:
            del graph.replies[edge]


def _one_path(solution: Solution, root: Node, node_of: NodeOf) -> QueryGraph:
    """One run of queries under the true values, with the other replies to each as side branches."""
    graph, node, revealed = QueryGraph(root, whole=False), root, 0
    while node.asks:
        # Asking what leaves the most still relevant makes for a long path, and so shows the most.
        variable = max(members(node.asks), key=lambda v: int(solution.table[revealed | 1 << v]).bit_count())
        readings, true_cell = solution.remaining(revealed), int(solution.truth[variable])
        revealed |= 1 << variable
        after = node_of(solution.remaining(revealed))
        graph.add(Edge(node, after, not revealed & ~solution.known), variable, true_cell)
        for cell in [cell for cell in readings.candidates(variable) if cell != true_cell][:_MAX_REPLIES]:
            graph.add(Edge(node, node_of(readings.given({variable: cell})), False), variable, cell)
        node = after
    return graph


def query_graph(solution: Solution) -> QueryGraph:
    root = Node(int(solution.table[0]), tuple(solution.readings.possible))
    return _whole_graph(solution, root, _relevance_node) or _one_path(solution, root, _relevance_node)


def plan_graph(solution: Solution) -> QueryGraph:
    node_of = partial(_plan_node, solution.problem)
    root = node_of(solution.readings)
    return _whole_graph(solution, root, node_of) or _one_path(solution, root, node_of)
