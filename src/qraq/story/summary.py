"""Showing a writer how their story was read."""

from collections.abc import Iterator, Sequence

from qraq.story.problem import Problem
from qraq.story.sentences import write_sentence


def cast_lines(
    problem: Problem, people: Sequence[str], objects: Sequence[str], unplaced: Sequence[str]
) -> Iterator[str]:
    lists = {"People": people, "Rooms": problem.rooms, "Objects": objects, "Starting anywhere": unplaced}
    return (f"{heading}: {', '.join(words)}" for heading, words in lists.items() if words)


def plain_lines(problem: Problem) -> Iterator[str]:
    """Each sentence as it was written and, under it if they differ, what it comes to."""
    yield "Read as:"
    lines = [*problem.lines(), "end"]
    for index, sentence in enumerate((*problem.sentences, problem.question)):
        plain = write_sentence(sentence.plain)
        if lines[index]:
            yield f"  {lines[index]}"
        if plain != lines[index] or not lines[index + 1]:
            yield f"    = {plain}"
