"""The oracle's verdicts in words, for a person who plays or reads a dialogue."""

from collections.abc import Mapping

from qraq.episodes.single import SingleEpisode
from qraq.llm.prompts import costs_line
from qraq.oracle.explanation import amount
from qraq.oracle.solution import Solution, spoken
from qraq.story.problem import Problem

_MEANINGS = {
    "unreadable": "Wasted: that was no move.",
    "unknown": "Wasted: the story has no such variable.",
    "closed": "Wasted: nobody can tell its value.",
    "repeated": "Wasted: it was already told.",
    "late": "Not needed: the answer was already settled.",
    "deducible": "Not needed: it could be deduced.",
    "best": "No question was better.",
    "costly": "Relevant, but another question settles the answer more cheaply on average.",
    "irrelevant": "Not needed: its reply could not be the one that settles the answer.",
    None: "Relevant. The story is too large to say which question was best.",
}


def story_with_costs(problem: Problem, replies: Mapping[str, str] | None = None) -> str:
    return f"{problem.text(replies)}\n{costs_line(problem)}".rstrip()


def best_move(solution: Solution, revealed: int) -> str:
    """Past the planner's budget, the relevant queries stand in for the best."""
    if not (relevant := solution.relevant(revealed)):
        return f"answer {solution.answer}"
    plan = solution.plan() and solution.plan(revealed)
    return "ask " + " or ".join(plan.best if plan else relevant)


def about_turn(episode: SingleEpisode) -> str:
    """The reply to the latest query, its verdict, and what it did to the possible answers."""
    solution, (name, before, cost) = episode.game.solution, episode.turns[-1]
    verdict, regret = episode.verdicts[-1], episode.regrets[-1]
    facts = [verdict, f"cost {cost}", f"regret {amount(regret)}" if regret else None]
    lines = [f"Verdict: {', '.join(filter(None, facts))}. {_MEANINGS[verdict]}"]
    if verdict not in ("best", None):
        lines[0] += f" Better: {best_move(solution, before)}."
    if episode.revealed != before:
        then, now = (", ".join(solution.possible_answers(mask)) for mask in (before, episode.revealed))
        change = f"stay {now}" if now == then else f"narrow from {then} to {now}"
        lines = [f"{name} = {episode.replies[str(name)]}.", *lines, f"Possible answers {change}."]
    return "\n".join(lines)


def about_ending(episode: SingleEpisode) -> str:
    solution, outcome = episode.game.solution, episode.outcome
    parts = ["No answer." if episode.answered is None else "Right." if outcome.correct else "Wrong."]
    if not outcome.correct:
        parts.append(f"The answer is {spoken(episode.game.answer)}.")
    if not outcome.settled:
        possible = ", ".join(solution.possible_answers(episode.revealed))
        parts.append(f"It was still open ({possible}). Better: {best_move(solution, episode.revealed)}.")
    facts = [f"Ending: {episode.ending}", f"cost {episode.cost}"]
    if (plan := solution.plan()) and episode.efficiency is not None:
        facts += [f"least expected cost {amount(plan.least_cost)}", f"efficiency {episode.efficiency:.0%}"]
    return f"{' '.join(parts)}\n{', '.join(facts)}."
