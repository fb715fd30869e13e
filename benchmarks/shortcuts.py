"""The statistics of the datasets that weigh costs, and how far shortcuts get on them.

python benchmarks/shortcuts.py [--split validation] [--count N] [--set FIELD=VALUE] [DATASET ...]
"""

import argparse
from collections.abc import Callable
from statistics import mean

import numpy as np
import torch
from numpy.typing import NDArray

from qraq.cli.options import read_fields
from qraq.episodes.evaluation import Asker, evaluate, reference_player
from qraq.episodes.single import SingleEpisode
from qraq.oracle.solution import Solution
from qraq.simulator.records import problems
from qraq.simulator.spec import DatasetSpec, load_spec
from qraq.simulator.stream import ProblemStream
from qraq.story.arrays import ProblemArrays
from qraq.story.problem import CLOSED, Problem
from qraq.story.tokens import spell_out
from qraq.story.vocabulary import CANNOT_TELL, ID_BITS
from qraq.story.wordings import Kind

TRAINING_PROBLEMS = 20_000


def in_order(order: Callable[[SingleEpisode], list[str]]) -> Asker:
    """A shortcut with an unfair advantage: the oracle stops it once the answer is settled."""

    def next_query(episode: SingleEpisode) -> str | None:
        if episode.outcome.settled:
            return None
        return next(
            (name for name in order(episode) if name in episode.game.values and name not in episode.replies),
            None,
        )

    return Asker(next_query)


def beside_the_subject(episode: SingleEpisode) -> list[str]:
    """The variables of the sentences that name the subject, with the replies so far, from the last back."""
    *story, question = episode.game.problem.revealing(episode.replies)
    subject = question.who or question.what
    return [
        word for sentence in reversed(story) if subject in sentence.mentions for word in sentence.mentions
    ]


def variables(episode: SingleEpisode) -> list[str]:
    return episode.game.problem.variables


def cheapest_first(episode: SingleEpisode) -> list[str]:
    return sorted(variables(episode), key=lambda name: episode.game.problem.costs.get(name, 1))


def in_swaps(episode: SingleEpisode) -> list[str]:
    story = episode.game.problem.sentences
    return [word for sentence in reversed(story) if sentence.kind == Kind.SWAP for word in sentence.mentions]


SHORTCUTS = {
    "story order": in_order(variables),
    "reverse order": in_order(lambda episode: variables(episode)[::-1]),
    "cheapest first": in_order(cheapest_first),
    "beside the subject only": in_order(beside_the_subject),
    "beside the subject, then reverse": in_order(lambda e: beside_the_subject(e) + variables(e)[::-1]),
    "swaps in reverse, then the rest": in_order(lambda e: in_swaps(e) + variables(e)[::-1]),
}


def word_counts(arrays: ProblemArrays) -> NDArray[np.bool_]:
    """As steps, so that a linear model can prefer a room that is named seldom, but not never."""
    words = spell_out(arrays).words.reshape(arrays.size, -1)
    counts = np.array([np.bincount(row, minlength=1 << ID_BITS) for row in words], np.float32)
    counts[:, 0] = ((arrays.costs == CLOSED) & (arrays.variables > 0)).sum(1)  # in place of the padding
    return np.concatenate([counts >= least for least in (1, 2, 3, 5, 8)], axis=1)


def bag_of_words(spec: DatasetSpec, split: str, count: int) -> float:
    """The accuracy of a logistic regression from word counts to the answer, with no query."""

    def examples(stream: ProblemStream, size: int) -> tuple[torch.Tensor, torch.Tensor]:
        blocks = [(word_counts(b), b.rooms[range(b.size), b.answer]) for b in stream.blocks(0, size)]
        bags, answers = map(np.concatenate, zip(*blocks, strict=True))
        return torch.tensor(bags), torch.tensor(answers).long()

    bags, answers = examples(ProblemStream(spec), TRAINING_PROBLEMS)
    used, (rooms, classes) = bags.any(0), answers.unique(return_inverse=True)
    bags, layer = bags[:, used].float(), torch.nn.Linear(int(used.sum()), len(rooms))
    optimizer = torch.optim.LBFGS(layer.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = torch.nn.functional.cross_entropy(layer(bags), classes)
        value.backward()
        return value

    optimizer.step(loss)
    bags, answers = examples(ProblemStream(spec, split), count)
    return float((rooms[layer(bags[:, used].float()).argmax(1)] == answers).float().mean())


def spread(numbers: list[float]) -> str:
    return f"{mean(numbers):.2f} ({min(numbers):.3g}-{max(numbers):.3g})"


def closed_share(stories: list[Problem]) -> float:
    return mean(cost == CLOSED for problem in stories for cost in problem.prices)


def figures(spec: DatasetSpec, split: str, count: int) -> dict[str, str]:
    stories = list(problems(ProblemStream(spec, split), count))
    solutions = list(map(Solution, stories))
    plans = [solution.plan() for solution in solutions]
    players = {name: reference_player(name) for name in ("optimal", "oracle", "follow", "ask_everything")}
    scores = {name: evaluate(player, solutions)[0] for name, player in (players | SHORTCUTS).items()}
    guesses, _ = evaluate(reference_player("never_ask"), solutions)
    return {
        "sentences": spread([len(problem.sentences) for problem in stories]),
        "variables": spread([len(problem.variables) for problem in stories]),
        "closed variables, %": f"{100 * closed_share(stories):.1f}",
        "readings": spread([len(solution.readings.answers) for solution in solutions]),
        "depth": spread([solution.depth or 0 for solution in solutions]),
        "least cost": spread([plan.least_cost for plan in plans if plan]),
        "unplanned": str(plans.count(None)),
        "`cannot tell`, %": f"{100 * mean(solution.answer == CANNOT_TELL for solution in solutions):.1f}",
        "queries of `optimal`": f"{scores['optimal']['mean_queries']:.2f}",
        **{f"efficiency: {name}": f"{100 * score['efficiency']:.1f}" for name, score in scores.items()},
        "answers: never_ask": f"{100 * guesses['answer_accuracy']:.1f}",
        "answers: bag of words": f"{100 * bag_of_words(spec, split, count):.1f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=["priced", "chain", "frontier", "everything"])
    parser.add_argument("--split", default="test")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--set", action="append")
    options = parser.parse_args()
    torch.manual_seed(0)
    specs = [load_spec(name, **read_fields(options.set)) for name in options.datasets]
    columns = [figures(spec, options.split, options.count) for spec in specs]
    print("| | " + " | ".join(f"`{name}`" for name in options.datasets) + " |")
    print("| --- " * (1 + len(columns)) + "|")
    for row in columns[0]:
        print(f"| {row} | " + " | ".join(column[row] for column in columns) + " |")


if __name__ == "__main__":
    main()
