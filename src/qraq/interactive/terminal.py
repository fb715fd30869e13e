"""Playing in the terminal, or watching an agent play."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

from qraq.episodes.rules import Rewards
from qraq.episodes.single import Game, SingleEpisode
from qraq.errors import printable
from qraq.interactive.commentary import about_ending, about_turn, story_with_costs
from qraq.llm.replies import read_reply
from qraq.oracle.solution import Solution
from qraq.paths import PRETRAINED

Mover = Callable[[SingleEpisode], Iterator[tuple[str, str]]]  # gives moves as ``read_reply`` does
_HELP = 'Type a variable to ask about it, a room or "cannot tell" to answer, or quit.'


def person(episode: SingleEpisode) -> Iterator[tuple[str, str]]:
    """A slip of the keyboard costs a person no turn."""
    while (typed := input("> ").strip()).lower() not in ("quit", "exit", "q"):
        if move := read_reply(typed, episode):
            yield move
        else:
            hidden = [name for name in episode.game.values if name not in episode.replies]
            print(printable(f"{_HELP} Choices: {', '.join([*hidden, *episode.game.solution.answers])}"))
    raise EOFError


def trained_agent(checkpoint: str, trust: Sequence[str] = (), from_file: bool = True) -> Mover:
    from qraq.training.contestants import TrainedNetwork

    network = TrainedNetwork(PRETRAINED if checkpoint == "pretrained" else Path(checkpoint), trust)

    def moves(episode: SingleEpisode) -> Iterator[tuple[str, str]]:
        said = network.findings()["notes"]
        (problem,) = network.prepare([episode.game.problem], from_file)
        (played,) = network.play([[Solution(problem)]])
        print("".join(f"{note}\n" for note in network.findings()["notes"] if note not in said), end="")
        for move in (*(("query", name) for name in played.queries), ("answer", str(played.answered))):
            print(printable(f"> {move[1]}"))
            yield move

    return moves


def _play_one(solution: Solution, mover: Mover) -> SingleEpisode:
    episode = SingleEpisode(Game.of(solution), Rewards())
    print(printable(f"\n{story_with_costs(solution.problem)}"))
    moves = mover(episode)
    while not episode.done:
        verb, word = next(moves)
        if verb == "query":
            episode.query(word)
            print(printable(about_turn(episode)))
        else:
            episode.answer(word)
    print(printable(about_ending(episode)))
    return episode


def play_all(solutions: Iterable[Solution], mover: Mover) -> None:
    if mover is person:
        print(_HELP)
    outcomes, scores = [], []
    try:
        for solution in solutions:
            episode = _play_one(solution, mover)
            outcomes.append(episode.outcome)
            scores += [] if episode.efficiency is None else [episode.efficiency]
    except (EOFError, KeyboardInterrupt):
        print()
    right, complete = sum(o.correct for o in outcomes), sum(o.complete for o in outcomes)
    efficiency = f" Efficiency {fmean(scores):.0%}." if scores else ""
    print(
        f"\nPlayed {len(outcomes)}: {right} right, {complete} with no guess and no wasted query.{efficiency}"
    )
