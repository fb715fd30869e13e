import qraq
from qraq.api import solution_of
from qraq.oracle.graph import plan_graph, query_graph
from qraq.oracle.solution import Solution, members
from tests.brute_force import BruteForce
from tests.helpers import LAMP
from tests.oracle.stories import priced_story


def edges_by_brute_force(problem):
    brute, edges, waiting = BruteForce(problem), set(), [frozenset()]

    def node(replies):
        return tuple(brute.relevant(replies)), tuple(brute.possible(replies))

    while waiting:
        replies = waiting.pop()
        for name in brute.relevant(replies):
            for value in {values[name] for values, _ in brute.remaining(replies)}:
                edges.add((node(replies), name, value, node(replies | {(name, value)})))
                waiting.append(replies | {(name, value)})
    return edges


def test_a_whole_graph_has_exactly_the_edges_of_the_definition():
    for problem in [LAMP, *qraq.generate("obj", 40)]:
        solution = solution_of(problem)
        graph = query_graph(solution)
        names = {
            n: (tuple(solution.variable_names(n.asks)), tuple(solution.room_names(n.possible)))
            for n in graph.nodes
        }
        drawn = {
            (
                names[edge.source],
                solution.problem.variables[variable],
                solution.numbering.cells[cell],
                names[edge.target],
            )
            for edge, replies in graph.replies.items()
            for variable, cells in replies.items()
            for cell in cells
        }
        assert graph.whole
        assert drawn == edges_by_brute_force(solution.problem)


def test_a_deep_graph_limits_itself_and_its_true_path_ends_at_the_answer():
    solutions = [solution_of(record) for record in qraq.generate("loc_deep", 10)]
    graphs = [query_graph(solution) for solution in solutions]
    assert not all(graph.whole for graph in graphs)
    for solution, graph in zip(solutions, graphs, strict=True):
        ends = {edge.target.possible for edge in graph.replies if edge.true and not edge.target.asks}
        assert [solution.room_names(end) for end in ends] == [[solution.answer]]
        assert len(graph.nodes) <= 40


def test_following_a_drawn_plan_settles_every_reading_at_the_least_cost():
    solutions = [Solution(priced_story(seed)) for seed in range(60)]
    graphs = [(solution, graph) for solution in solutions if (graph := plan_graph(solution)).whole]
    assert sum(len(graph.nodes) > 4 for _, graph in graphs) > 5
    for solution, graph in graphs:
        leads = {
            (edge.source, variable, cell): edge.target
            for edge, replies in graph.replies.items()
            for variable, cells in replies.items()
            for cell in cells
        }
        readings, total = solution.readings, 0
        for values, answer in zip(readings.values.T, readings.answers, strict=True):
            node = graph.root
            while node.asks:
                (variable,) = members(node.asks)
                node, total = leads[node, variable, values[variable]], total + solution.costs[variable]
            assert node.possible == (answer,)
        assert total / len(readings.answers) == solution.plan().least_cost
