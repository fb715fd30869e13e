"""A player's reasoning in words: what each sentence shows, then what each reply adds.

It is terse because a small model pays for every token, and each line needs only its own sentence and the
latest that was said of the people in it.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from qraq.llm.deduction import Knowledge, learn, read_through
from qraq.oracle.solution import Solution, members
from qraq.story.problem import CLOSED
from qraq.story.sentences import Sentence, write_sentence
from qraq.story.vocabulary import CANNOT_TELL
from qraq.story.wordings import PLAIN, Kind
from qraq.world.rules import HELD

_MOVES = (Kind.MOVE, Kind.GO)
_members = lru_cache(maxsize=1 << 12)(members)


def _is_open(mask: int) -> bool:
    return mask & mask - 1 != 0


@lru_cache(maxsize=1 << 14)
def _restated(sentence: Sentence) -> str:
    if sentence.kind == Kind.MOVE:
        return f"{sentence.who} leaves {sentence.origin} for {sentence.room}."
    return write_sentence(sentence._replace(wording=PLAIN[sentence.kind]))


class Reasoner:
    """Call ``read`` once, ``hear`` after each reply, and ``conclude`` after either.

    A ``terse`` reasoner leaves out the words "Before" and "After", which a fine-tuned model does not need.
    """

    def __init__(self, solution: Solution, terse: bool) -> None:
        self.before, self.after = ("", "") if terse else (" Before:", " After:")
        self.solution, self.problem = solution, solution.problem
        self.known = Knowledge.blank(solution)
        self.context = self.problem.context_size
        self.people = len(solution.numbering.people)
        # The truth may name someone whom the story does not, and the player cannot know that name.
        said = {word for sentence in (*self.problem.sentences, self.problem.question) for word in sentence}
        self.names = solution.numbering.cells
        self.strangers = [cell for cell in range(self.people) if self.names[cell] not in said]
        for number, cell in enumerate(self.strangers, 1):
            self.names[cell] = f"Stranger{number}"
        self.slots = {name: slot for slot, name in enumerate(self.problem.variables)}
        self.listed: list[list[int]] = [[] for _ in self.names]  # each cell's places, as last said

    def read(self) -> list[str]:
        """A line for the opening placements, and one for each event."""
        sentences, everything = self.problem.sentences, range(len(self.names))
        all_places = np.empty((len(sentences), len(self.names)), np.int64)
        all_values = np.empty((len(sentences), len(self.slots)), np.int64)
        read_through(self.known, all_places, all_values)
        places, values = all_places.tolist(), all_values.tolist()
        start, people = self.context - 1, range(self.people)
        met = self._variables_in(*sentences[: self.context])
        lines = [f"Start:{self._who(met, values[start])}{self._where(everything, places[start])}"]
        for t in range(self.context, len(sentences)):
            sentence, before, after = sentences[t], places[t - 1], places[t]
            own, named = self._variables_in(sentence), self._named_in(sentence)
            changed = [cell for cell in everything if before[cell] != after[cell] and cell not in named]
            line, outcome = str(t - start), ""
            if own or sentence.kind not in _MOVES or _is_open(before[named[0]]):
                line += f" {_restated(sentence)}"
                if any(_is_open(values[t - 1][slot]) for slot in own):
                    line += self.before + self._where(everything if sentence.what else people, before)
                narrowed = [slot for slot in met if values[t][slot] != values[t - 1][slot]]
                line += self._who(list(dict.fromkeys(own + narrowed)), values[t])
                outcome = self.after if changed or named else ""
                met += [slot for slot in own if slot not in met]
            lines.append(line + outcome + self._where(changed + named, after))
        return lines

    def hear(self, variable: str, value: str) -> list[str]:
        """Go back over the sentences that were in doubt."""
        lines, sentences, known = [], self.problem.sentences, self.known
        if value not in self.names:  # the strangers are alike, so any of them may have this name
            cell = self.strangers.pop(0)
            lines.append(f"Say {self.names[cell]} is {value}.")
            self.names[cell] = value
        old_places, old_values = known.places.tolist(), known.values.tolist()
        learn(known, self.slots[variable], self.names.index(value))
        places, values = known.places.tolist(), known.values.tolist()
        if doubted := [s for s in self._variables_in(*sentences[: self.context]) if _is_open(old_values[s])]:
            cells = [cell for cell, mask in enumerate(old_places[self.context]) if _is_open(mask)]
            lines.append(f"Start:{self._who(doubted, values)}{self._where(cells, places[self.context])}")
        for t, sentence in enumerate(sentences[self.context :], self.context + 1):
            own, named = self._variables_in(sentence), self._named_in(sentence)
            cells = list(dict.fromkeys([cell for slot in own for cell in _members(old_values[slot])] + named))
            if any(_is_open(old_values[slot]) for slot in own) or any(
                old_places[t][cell] != places[t][cell] for cell in cells
            ):
                facts = self._who(own, values) + self.after + self._where(cells, places[t])
                lines.append(f"{t - self.context} {_restated(sentence)}{facts}")
        return lines

    def conclude(self, revealed: int) -> str:
        """Where the subject ends up. What no single sentence shows is put down to trying each case."""
        solution, problem, lowest = self.solution, self.problem, self.known.lowest
        subject, last = solution.numbering.subject, self.known.places[-1].tolist()
        holders = [HELD - bit - lowest for bit in _members(last[subject]) if bit + lowest <= HELD]
        line = f"End:{self._where([subject, *holders], last)}"
        contents = (bit + lowest for cell in (subject, *holders) for bit in self.listed[cell])
        traced = list(dict.fromkeys(problem.rooms[content] for content in contents if content >= 0))
        possible = solution.possible_answers(revealed)
        if CANNOT_TELL in possible:
            closed = [name for name, cost in zip(self.slots, problem.prices, strict=True) if cost == CLOSED]
            line += f" Nobody can tell {' or '.join(closed)}."
        if (left := [answer for answer in (*traced, CANNOT_TELL) if answer in possible]) != traced:
            line += f" Trying each case leaves {' or '.join(left)}."
        if relevant := [problem.variables[slot] for slot in _members(int(solution.table[revealed]))]:
            line += f" It depends on {' and '.join(relevant)}."
        return line

    def _variables_in(self, *sentences: Sentence) -> list[int]:
        words = (word for s in sentences for word in (s.who, s.what, s.name))
        return list(dict.fromkeys(self.slots[word] for word in words if word in self.slots))

    def _named_in(self, sentence: Sentence) -> list[int]:
        names = self.names
        people = [names.index(word) for word in (sentence.who, sentence.name) if word and word[0] != "$"]
        is_named = sentence.what and sentence.what[0] != "$"
        return [*people, names.index(sentence.what, self.people)] if is_named else people

    def _who(self, slots: list[int], values: list[int]) -> str:
        variables, names = self.problem.variables, self.names
        return "".join(
            [f" {variables[s]} is {' or '.join([names[c] for c in _members(values[s])])}." for s in slots]
        )

    def _where(self, cells: Sequence[int], places: list[int]) -> str:
        return f" {', '.join([self._state(cell, places[cell]) for cell in cells])}." if cells else ""

    def _state(self, cell: int, mask: int) -> str:
        bits = _members(mask)
        if len(bits) == 1:
            self.listed[cell] = bits
            return f"{self.names[cell]} {self._place(bits[0], 'in ')}"
        # Places keep the order in which they came up, so that a line extends the one before.
        kept = [bit for bit in self.listed[cell] if mask >> bit & 1]
        self.listed[cell] = kept + [bit for bit in bits if bit not in kept]
        return f"{self.names[cell]} either {' or '.join([self._place(bit) for bit in self.listed[cell]])}"

    def _place(self, bit: int, preposition: str = "") -> str:
        content = bit + self.known.lowest
        return (
            preposition + self.problem.rooms[content]
            if content >= 0
            else f"with {self.names[HELD - content]}"
        )
