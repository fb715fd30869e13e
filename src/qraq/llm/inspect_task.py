"""The Inspect task: ``inspect eval qraq/ask -T data=loc --model PROVIDER/NAME``."""

from collections import Counter
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageUser, get_model
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from qraq.episodes import metrics
from qraq.episodes.single import Game, Outcome, SingleEpisode
from qraq.errors import require, unknown_choice
from qraq.llm.demos import with_shots
from qraq.llm.dialogue import Dialogue
from qraq.llm.journal import TOO_LONG
from qraq.llm.prompts import FULL, Message, Prompt, load_prompt
from qraq.oracle.solution import Solution
from qraq.simulator.records import split_problems
from qraq.simulator.spec import load_spec
from qraq.story.files import from_record, to_record
from qraq.story.typed import read_any

_COUNTS = ("unreadable_replies", "replies_cut_short", TOO_LONG)


@task
def ask(
    data: str = "alias",
    split: str = "test",
    problems: str | None = None,
    prompt: str = "full",
    shots: int = 0,
    fields: dict[str, Any] | None = None,
) -> Task:
    """A dataset with any of its ``fields`` replaced, or a file of ``problems``."""
    if split not in ("validation", "test"):
        raise unknown_choice("split", split, ("validation", "test"))
    require(type(shots) is int and shots >= 0, "shots", f"must be a whole number, at least 0, not {shots!r}.")
    spec = load_spec(data, **(fields or {}))
    wording = with_shots(load_prompt(prompt), spec, shots)
    samples = [
        Sample(
            _as_chat(wording.opening(problem)),
            target=str(Solution(problem).require_playable().answer),
            id=problem.id or None,
            metadata={"problem": to_record(problem)},
        )
        for problem in (read_any(Path(problems)) if problems else split_problems(spec, split))
    ]
    return Task(
        MemoryDataset(samples, name=problems or f"{spec.name}-{split}"),
        solver=converse(wording.name, wording.template, list(wording.shots)),
        scorer=episode(),
        metadata={"prompt": wording.name, "prompt_digest": wording.digest, "shots": shots},
    )


def _as_chat(messages: list[Message]) -> list[ChatMessage]:
    roles = {"user": ChatMessageUser, "assistant": ChatMessageAssistant}
    return [roles[message["role"]](content=message["content"]) for message in messages]


def _dialogue(state: TaskState, prompt: Prompt = FULL) -> Dialogue:
    return Dialogue(Game.of(Solution(from_record(state.metadata["problem"]))), prompt=prompt)


@solver
def converse(name: str, template: str, shots: list[Message]) -> Solver:
    """The arguments are a prompt's fields, since Inspect writes them to its log."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        dialogue, replies = _dialogue(state, Prompt(name, template, tuple(shots))), list[Any]()
        while not dialogue.done:
            # The log shows each reply whole, but the model is sent the dialogue's own messages.
            state.output = output = await get_model().generate(_as_chat(dialogue.messages))
            if output.stop_reason == "model_length":
                state.store.set(TOO_LONG, True)
                break
            replies.append((output.completion, output.stop_reason in ("max_tokens", "content_filter")))
            state.store.set("replies", list(replies))  # a limit may end the sample at any turn
            state.messages += [output.message, ChatMessageUser(content=dialogue.step(*replies[-1]).message)]
        return state

    return solve


@metric(scores="unreduced")
def pooled() -> Metric:
    """The figures of ``metrics.json``. Each epoch is another sample of its problem."""

    def measure(scores: list[SampleScore]) -> dict[str, Any]:
        if not scores:
            return {}
        epochs = set(Counter(score.sample_id for score in scores).values())
        tally = metrics.Scorer(max(epochs) if len(epochs) == 1 else 1)
        facts = [each.score.metadata or {} for each in sorted(scores, key=lambda each: str(each.sample_id))]
        for fact in facts:
            tally.add(cast(SingleEpisode, SimpleNamespace(**fact | {"outcome": Outcome(**fact["outcome"])})))
        figures = tally.metrics()
        shares = ("trajectory_completeness", "efficiency", *metrics.METRICS)
        flat = {name: figures[name] for name in (*shares, "mean_queries", "mean_cost", "unplanned")}
        flat |= {name: sum(fact[name] for fact in facts) for name in _COUNTS}
        # While a run is under way, problems have had different numbers of epochs, and there is no interval.
        for name, interval in figures["intervals"].items():
            if interval and len(epochs) == 1:
                flat |= {f"{name}_low": interval[0], f"{name}_high": interval[1]}
        return flat

    return measure


@scorer(metrics=[pooled()])
def episode() -> Scorer:
    """A sample's value is its episode's ``score``."""

    async def score(state: TaskState, target: Target) -> Score:
        dialogue, replies = _dialogue(state), state.store.get("replies", list[Any]())
        for reply in replies:
            dialogue.step(*reply)
        if not dialogue.done:
            dialogue.give_up()
        counts = (dialogue.unreadable, sum(cut for _, cut in replies), int(TOO_LONG in state.store))
        facts = dialogue.trajectory | dict(zip(_COUNTS, counts, strict=True))
        return Score(
            value=dialogue.score or 0.0,
            answer=dialogue.answered,
            explanation=", ".join(map(str, [*dialogue.verdicts, dialogue.ending])),
            metadata=facts | {"outcome": dialogue.outcome._asdict()},
        )

    return score
