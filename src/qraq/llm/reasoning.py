"""A player's reasoning in words: what each sentence shows, then what each reply adds.

It is terse because a small model pays for every token, and each line needs only its own sentence and the
latest that was said of the people in it.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from qraq.llm.deduction import Knowledge, read_through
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

    A ``terse`` reasoner saves tokens: it leaves out "Before" and "After", and never spells cases out.
    """

    def __init__(self, solution: Solution, terse: bool) -> None:
        self.terse = terse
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
        lines = []
        if value not in self.names:  # the strangers are alike, so any of them may have this name
            cell = self.strangers.pop(0)
            lines.append(f"Say {self.names[cell]} is {value}.")
            self.names[cell] = value
        old, self.known = self.known, self.known.given(self.slots[variable], self.names.index(value))
        return lines + self._revisit(old, self.known, all_in_doubt=True)

    def conclude(self, revealed: int) -> str:
        """Where the subject ends up. What no short argument shows is put down to trying each case."""
        solution, problem = self.solution, self.problem
        line, traced = self._end(self.known), self._final_rooms(self.known)
        possible = solution.possible_answers(revealed)
        if CANNOT_TELL in possible:
            closed = [name for name, cost in zip(self.slots, problem.prices, strict=True) if cost == CLOSED]
            line += f" Nobody can tell {' or '.join(closed)}."
        if (left := [answer for answer in (*traced, CANNOT_TELL) if answer in possible]) != traced:
            cases = [] if self.terse or len(left) > 1 else self._cases(left[0])
            line += "".join(f"\n{case}" for case in cases) or f" Trying each case leaves {' or '.join(left)}."
        if relevant := [problem.variables[slot] for slot in _members(int(solution.table[revealed]))]:
            line += f" It depends on {' and '.join(relevant)}."
        return line

    def _cases(self, room: str) -> list[str]:
        """Follow each value of a variable to the end, if there is one whose values all lead to ``room``."""
        for slot, mask in reversed(list(enumerate(self.known.values.tolist()))):
            cases = {cell: self.known.given(slot, cell) for cell in _members(mask)}
            if all(set(self._final_rooms(case)) <= {room} for case in cases.values()):
                return [
                    f"If {self.problem.variables[slot]} is {self.names[cell]}: {line}"
                    for cell, case in cases.items()
                    for line in (
                        [*self._revisit(self.known, case, all_in_doubt=False), self._end(case)]
                        if self._final_rooms(case)
                        else ["the story cannot hold."]
                    )
                ]
        return []

    def _revisit(self, old: Knowledge, new: Knowledge, all_in_doubt: bool) -> list[str]:
        """A line for each sentence of which more is now known, and for ``all_in_doubt`` if asked."""
        lines, sentences = [], self.problem.sentences
        old_places, old_values = old.places.tolist(), old.values.tolist()
        places, values = new.places.tolist(), new.values.tolist()
        news = {
            s for s, mask in enumerate(old_values) if _is_open(mask) and (all_in_doubt or mask != values[s])
        }
        if aliases := [slot for slot in self._variables_in(*sentences[: self.context]) if slot in news]:
            cells = [cell for cell, mask in enumerate(old_places[self.context]) if _is_open(mask)]
            lines.append(f"Start:{self._who(aliases, values)}{self._where(cells, places[self.context])}")
        for t, sentence in enumerate(sentences[self.context :], self.context + 1):
            own, named = self._variables_in(sentence), self._named_in(sentence)
            cells = list(dict.fromkeys([cell for slot in own for cell in _members(old_values[slot])] + named))
            if news.intersection(own) or any(old_places[t][cell] != places[t][cell] for cell in cells):
                facts = self._who(own, values) + self.after + self._where(cells, places[t])
                lines.append(f"{t - self.context} {_restated(sentence)}{facts}")
        return lines

    def _carriers(self, known: Knowledge) -> list[int]:
        """The subject, and whoever may be holding it at the end."""
        subject = self.solution.numbering.subject
        contents = (bit + known.lowest for bit in _members(int(known.places[-1, subject])))
        return [subject, *(HELD - content for content in contents if content <= HELD)]

    def _end(self, known: Knowledge) -> str:
        return f"End:{self._where(self._carriers(known), known.places[-1].tolist())}"

    def _final_rooms(self, known: Knowledge) -> list[str]:
        last = known.places[-1].tolist()
        contents = (bit + known.lowest for c in self._carriers(known) for bit in self._in_order(c, last[c]))
        return list(dict.fromkeys(self.problem.rooms[content] for content in contents if content >= 0))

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

    def _in_order(self, cell: int, mask: int) -> list[int]:
        """Places keep the order in which they came up, so that a line extends the one before."""
        if not _is_open(mask):
            return _members(mask)
        kept = [bit for bit in self.listed[cell] if mask >> bit & 1]
        return kept + [bit for bit in _members(mask) if bit not in kept]

    def _state(self, cell: int, mask: int) -> str:
        self.listed[cell] = bits = self._in_order(cell, mask)
        if len(bits) == 1:
            return f"{self.names[cell]} {self._place(bits[0], 'in ')}"
        return f"{self.names[cell]} either {' or '.join([self._place(bit) for bit in bits])}"

    def _place(self, bit: int, preposition: str = "") -> str:
        content = bit + self.known.lowest
        return (
            preposition + self.problem.rooms[content]
            if content >= 0
            else f"with {self.names[HELD - content]}"
        )
