"""The ``qraq`` command. Each subcommand imports only what it needs, so that all start quickly."""

import json
import sys
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from qraq.errors import QraqError, require, unknown_choice

app = typer.Typer(
    help="Stories with hidden names, and an oracle that knows what is worth asking.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

File = Annotated[Path, typer.Argument(help="A story file, or a problem file in JSON Lines.")]
Data = Annotated[str, typer.Option(help="A dataset, such as alias or loc_deep.")]
Seed = Annotated[int, typer.Option(min=0)]
Fields = Annotated[
    list[str] | None, typer.Option("--set", help="Replace a field of the dataset: people=[2,5].")
]


def _fields(assignments: list[str] | None) -> dict[str, Any]:
    import yaml

    fields = {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        try:
            fields[name.removeprefix("data.")] = yaml.safe_load(value)
        except yaml.YAMLError:
            equals = ""
        require(bool(equals), "--set", f"expected FIELD=VALUE, such as people=[2,5], not {assignment!r}.")
    return fields


@app.command()
def generate(
    data: Data = "alias",
    count: Annotated[int, typer.Option(min=0)] = 10,
    seed: Seed = 0,
    split: Annotated[
        str, typer.Option(help="train, validation or test. The fixed sets have seed 0.")
    ] = "train",
    fields: Fields = None,
) -> None:
    """Write labelled problems to standard output."""
    from qraq.simulator.records import records
    from qraq.simulator.spec import load_spec
    from qraq.simulator.stream import ProblemStream

    stream = ProblemStream(load_spec(data, **_fields(fields)), split, seed)
    sys.stdout.writelines(json.dumps(record) + "\n" for record in records(stream, count))


@app.command()
def solve(
    file: File, as_json: Annotated[bool, typer.Option("--json", help="One line a problem.")] = False
) -> None:
    """Show the possible answers, and which variables are worth asking about."""
    from qraq.oracle.explanation import explain
    from qraq.oracle.solution import Solution
    from qraq.story.typed import read_any

    for number, problem in enumerate(read_any(file)):
        solution = Solution(problem)
        if as_json:
            named = {"id": problem.id} if problem.id != "" else {}
            print(json.dumps(named | solution.labels(), ensure_ascii=False))
        else:
            print("\n" * bool(number) + f"{problem.id}: " * (problem.id != "") + explain(solution))


@app.command()
def graph(
    file: File,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .svg, .png or .dot file.")],
    problem: Annotated[
        int, typer.Option(min=1, help="Which problem of a problem file, counting from 1.")
    ] = 1,
) -> None:
    """Draw a story's query graph."""
    from qraq.fronts.drawing import draw_graph
    from qraq.oracle.solution import Solution
    from qraq.saving import save
    from qraq.story.typed import read_any

    chosen = next(islice(read_any(file), problem - 1, None), None)
    if chosen is None:
        raise QraqError(f"{file}: has fewer than {problem} problems.")
    save(output, draw_graph(Solution(chosen), output.suffix.lower().lstrip(".")))


@app.command()
def play(
    file: Annotated[
        Path | None, typer.Argument(help="A story or problem file, in place of a dataset.")
    ] = None,
    data: Data = "alias",
    count: Annotated[int | None, typer.Option(min=1, help="By default 5, or all of a file.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="By default, new problems each time.")] = None,
    agent: Annotated[str | None, typer.Option(help="Watch this play: pretrained, or a checkpoint.")] = None,
    fields: Fields = None,
) -> None:
    """Play problems yourself, or watch an agent."""
    import secrets

    from qraq.fronts.terminal import person, play_all, trained_agent
    from qraq.oracle.solution import Solution
    from qraq.simulator.records import problems
    from qraq.simulator.spec import load_spec
    from qraq.simulator.stream import ProblemStream
    from qraq.story.typed import read_any

    if file is None:
        stream = ProblemStream(
            load_spec(data, **_fields(fields)), seed=secrets.randbits(32) if seed is None else seed
        )
    chosen = islice(read_any(file), count) if file else problems(stream, count or 5)
    play_all(map(Solution, chosen), trained_agent(agent) if agent else person)


@app.command()
def report(
    folders: Annotated[list[Path], typer.Argument(help="Runs, sweeps, or folders that hold them.")],
    style: Annotated[str, typer.Option("--format", help="terminal, markdown, csv or latex.")] = "terminal",
    rows: Annotated[
        str, typer.Option(help="A row for each: mean (over seeds), run, depth or curve point.")
    ] = "mean",
) -> None:
    """Tabulate finished runs, with the mean and standard deviation over seeds."""
    from qraq.fronts.formats import FORMATS
    from qraq.fronts.report import ROWS, gather

    if style not in FORMATS:
        raise unknown_choice("format", style, FORMATS)
    if rows not in ROWS:
        raise unknown_choice("kind of row", rows, ROWS)
    runs, unfinished = gather(folders)
    for folder in unfinished:
        print(f"{folder}: unfinished, and left out.", file=sys.stderr)
    sys.stdout.write(FORMATS[style](ROWS[rows](runs)))


@app.command()
def wordings() -> None:
    """List the sentences that can be read."""
    from qraq.story.wordings import WORDINGS

    for kind, template in WORDINGS[1:]:
        print(f"{kind.name.lower():13}{template}")


@app.command()
def dashboard(entity: str, project: str = "qraq") -> None:
    """Save a workspace for qraq's curves in your wandb project."""
    from qraq.fronts.dashboard import save_workspace

    print(save_workspace(entity, project))


def main() -> None:
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except QraqError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.stdout = None  # or Python would fail again at exit, flushing what is left
        sys.exit(
            1 if isinstance(error, BrokenPipeError) else f"{error.filename or 'Output'}: {error.strerror}."
        )
