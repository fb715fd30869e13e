"""Playing in the terminal, or watching an agent play."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from qraq.episodes.metrics import Outcome
from qraq.episodes.rules import Rewards
from qraq.episodes.single import Game
from qraq.llm.dialogue import Dialogue, read_reply
from qraq.oracle.solution import Solution
from qraq.paths import PRETRAINED

Mover = Callable[[Solution, Dialogue], Iterator[str]]
_HELP = "Type a variable to ask about it, a room to answer, or quit."


def person(solution: Solution, episode: Dialogue) -> Iterator[str]:
    """A slip of the keyboard costs a person no turn."""
    while (typed := input("> ").strip()).lower() not in ("quit", "exit", "q"):
        if read_reply(typed, episode):
            yield typed
        else:
            hidden = [name for name in solution.problem.variables if name not in episode.replies]
            print(f"{_HELP} Choices: {', '.join([*hidden, *solution.problem.rooms])}")
    raise EOFError


def trained_agent(checkpoint: str) -> Mover:
    from qraq.episodes.evaluation import evaluate
    from qraq.training.checkpoint import load_agent

    agent, _ = load_agent(PRETRAINED if checkpoint == "pretrained" else Path(checkpoint))

    def moves(solution: Solution, episode: Dialogue) -> Iterator[str]:
        _, (trajectory,) = evaluate(agent.play, [solution], agent.known_words)
        for move in (*trajectory["queries"], trajectory["answer"]):
            print(f"> {move}")
            yield move

    return moves


def _about_query(solution: Solution, episode: Dialogue, before: int) -> str:
    name = episode.queries[-1]
    if episode.revealed == before:
        return f"Wasted: {name} is not a hidden variable."
    then, now = solution.possible_answers(before), solution.possible_answers(episode.revealed)
    if episode.good[-1]:
        verdict = "Needed."
    elif len(then) == 1:
        verdict = "Not needed: the answer was already settled."
    elif len(solution.remaining(before).candidates(solution.problem.variables.index(name))) == 1:
        verdict = "Not needed: it could be deduced."
    else:
        verdict = "Not needed: its reply could not be the one that settles the answer."
    change = f"stay {', '.join(now)}" if now == then else f"narrow from {', '.join(then)} to {', '.join(now)}"
    return f"{name} = {episode.replies[name]}. {verdict}\nPossible answers {change}."


def _about_ending(solution: Solution, episode: Dialogue) -> str:
    outcome = episode.outcome
    lead = "Out of turns." if episode.answered is None else "Right." if outcome.correct else "Wrong."
    if not outcome.correct:
        lead += f" The answer is the {solution.answer}."
    if not outcome.settled:
        possible, relevant = solution.possible_answers(episode.revealed), solution.relevant(episode.revealed)
        return f"{lead} It was still open ({', '.join(possible)}); worth asking: {', '.join(relevant)}."
    return f"{lead} Queries: {outcome.queries}, of which {outcome.queries - outcome.good_queries} wasted."


def _play_one(solution: Solution, mover: Mover) -> Outcome:
    episode = Dialogue(Game.of(solution), Rewards())
    print(f"\n{solution.problem.text()}")
    moves = mover(solution, episode)
    while not episode.done:
        before = episode.revealed
        episode.step(next(moves))
        if episode.answered is None:
            print(_about_query(solution, episode, before))
    print(_about_ending(solution, episode))
    return episode.outcome


def play_all(solutions: Iterable[Solution], mover: Mover) -> None:
    if mover is person:
        print(_HELP)
    outcomes = []
    try:
        for solution in solutions:
            outcomes.append(_play_one(solution, mover))
    except (EOFError, KeyboardInterrupt):
        print()
    right, complete = sum(o.correct for o in outcomes), sum(o.complete for o in outcomes)
    print(f"\nPlayed {len(outcomes)}: {right} right, {complete} with no guess and no wasted query.")
