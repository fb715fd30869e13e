"""Time `qraq solve`, and how reading grows with length: python benchmarks/reading.py

Times are CPU seconds. With an older checkout's src/ on PYTHONPATH, `--commands` times that version.
"""

import random
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import qraq

LAMP = Path(__file__).parents[1] / "examples" / "lamp.txt"
PROBLEMS = 50_000
NAMES, ROOMS = ["Alice", "Bob", "Mr. Smith", "Mary Jane"], ["kitchen", "living room", "garden", "attic"]
EVENTS = [
    "Later, {who} walked back to the {room}.",
    "{who} hurries into the {room} again.",
    "Then {who} goes to the {room}, takes the box {n} and drops it.",
]


def command(*arguments: object, output: Path) -> float:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    with output.open("w") as file:
        subprocess.run([Path(sys.executable).parent / "qraq", *map(str, arguments)], stdout=file, check=True)
    return spent() - before


def commands() -> None:
    with TemporaryDirectory() as folder:
        problems, output = Path(folder) / "alias.jsonl", Path(folder) / "output"
        print(f"one story: {min(command('solve', LAMP, output=output) for _ in range(3)):.2f} s, best of 3")
        command("generate", "--data", "alias", "--count", PROBLEMS, output=problems)
        print(f"{PROBLEMS:,} of alias: {command('solve', problems, '--json', output=output):.1f} s")


def timed(story: str) -> tuple[str, float]:
    started = time.process_time()
    try:
        qraq.solve(story)
    except qraq.QraqError:
        return "refused", time.process_time() - started
    return "read", time.process_time() - started


def growth() -> None:
    chance = random.Random(0)
    for turn, size in enumerate((200, 125, 250, 500, 1000)):
        events = (
            chance.choice(EVENTS).format(who=chance.choice(NAMES), room=chance.choice(ROOMS), n=f"{turn}-{n}")
            for n in range(size)
        )
        outcome, seconds = timed("\n".join([*events, "Where is Alice?"]))
        if turn:  # the first loads the grammar and the kernels
            print(f"{size:,} sentences: {outcome} in {seconds:.3f} s, {seconds / size * 1e6:.0f} us each")


def long_sentences() -> None:
    sentences = {
        "bare": "Ada " + "and " * 68 + "Ben are in the hall.",
        "of names": " and ".join(f"A{n}" for n in range(35)) + " are in the hall.",
        "of nouns": "Ada takes " + " and ".join(f"the b{n}" for n in range(24)) + ".",
        "of events": "Ada goes to the hall" + " and to the den" * 18 + ".",
        "of clauses": " and ".join(["Ada and Ben go to the den"] * 10) + ".",
    }
    for name, sentence in sentences.items():
        outcome, seconds = timed(f"Ada is in the hall. {sentence} Where is Ada?")
        print(f'{len(sentence)} characters of "and", {name}: {outcome} in {seconds:.2f} s')


if __name__ == "__main__":
    commands()
    if "--commands" not in sys.argv:
        growth()
        long_sentences()
