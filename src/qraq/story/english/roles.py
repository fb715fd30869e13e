"""Whether each noun of a story is a room, an object or a person, judged from every use of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate, chain

from qraq.errors import QraqError
from qraq.story.english import everyday
from qraq.story.english.parsing import Act, Parse, Phrase
from qraq.story.spelling import key_of

STATEMENTS = ("be", "be_with", "start_in", "lie")
QUESTIONS = ("ask", "ask_gone")
_LAST_WORDS = everyday.PLACES - everyday.ADVERBIAL | everyday.NUMBERS
_NOUNS = ("noun", "item")


def head_of(noun: str) -> str:
    """The word that says what kind of thing it is: "bag" in "big bag of flour", "room" in "room 4"."""
    words = noun.lower().partition(" of ")[0].split()
    while len(words) > 1 and (len(words[-1]) == 1 or any(map(str.isdigit, words[-1]))):
        words.pop()
    return words[-1]


def has_owner(phrase: Phrase) -> bool:
    return phrase.kind == "noun" and not phrase.determiner


class Roles:
    """Words are held by their keys."""

    def __init__(self, parses: Iterable[Parse]) -> None:
        self.rooms: set[str] = set()
        self.handled: set[str] = set()  # someone takes, has, drops or gives them
        self.located: set[str] = set()  # a statement or the question is about them
        self.placed: set[str] = set()  # a statement is
        self.actors: set[str] = set()
        self.names: set[str] = set()
        self.has_capitals = False  # whether any name has one
        self.variables: set[str] = set()
        self.hides_objects = False  # whether an object may be handled without being named
        self.mentions: Counter[str] = Counter()  # in how many sentences
        self.owned: dict[str, set[str]] = defaultdict(set)  # from "room" to "Tom's room" and the like
        for parse in parses:
            phrases = {phrase for act in parse.acts for slot in act.slots for phrase in slot}
            self.mentions.update({key_of(phrase.text) for phrase in phrases})
            for act in parse.acts:
                self._note(act)

    def _note(self, act: Act) -> None:
        for phrase in chain(*act.slots):
            if phrase.kind == "name":
                self.names.add(key_of(phrase.text))
                self.has_capitals |= phrase.text[0].isupper()
            elif phrase.kind == "variable":
                self.variables.add(key_of(phrase.text))
            elif has_owner(phrase):
                self.owned[key_of(phrase.text.partition("'s ")[2])].add(phrase.text)
        self.hides_objects |= any(p.kind in ("variable", "something", "it") for p in (*act.what, *act.other))
        self.rooms.update(key_of(phrase.text) for phrase in (*act.origin, *act.room))
        if act.verb not in ("leave", "go", "be"):
            self.handled.update(key_of(phrase.text) for phrase in act.what if phrase.kind != "item")
        subjects = self.located if act.verb in STATEMENTS + QUESTIONS else self.actors
        subjects.update(key_of(phrase.text) for phrase in act.who if phrase.kind != "name")
        if act.verb in STATEMENTS:
            self.placed.update(key_of(phrase.text) for phrase in act.who if phrase.kind != "name")
        if act.verb not in ("carry", "go", *STATEMENTS):
            self.actors.update(key_of(phrase.text) for phrase in act.other if phrase.kind != "name")
        elif act.verb != "carry":
            creatures = (p for p in act.other if p.kind == "noun" and head_of(p.text) in everyday.CREATURES)
            self.actors.update({key_of(phrase.text) for phrase in creatures} - self.handled)

    def is_object(self, key: str) -> bool:
        return key in self.handled or key in self.located or any(map(self.is_object, self._owned(key)))

    def _owned(self, key: str) -> Iterable[str]:
        return map(key_of, self.owned.get(key, ()))

    def is_person(self, phrase: Phrase) -> bool:
        """For a phrase that stands where either a person or an object could."""
        key = key_of(phrase.text)
        if phrase.kind == "item" and key in self.names:
            return True
        if phrase.kind in _NOUNS:
            head = head_of(phrase.text)
            if key not in self.actors:
                return (head in everyday.PEOPLE or head in everyday.CROWDS) and key not in self.handled
            if key in self.handled:
                raise QraqError(f"the {phrase.text} is used as both a person and an object")
            if head not in everyday.PEOPLE and head not in everyday.CREATURES:
                raise QraqError(f"the {phrase.text} would have to be a person; give them a name")
            return True
        return (
            key not in self.handled if phrase.kind == "variable" else phrase.kind not in ("it", "something")
        )

    def check_name(self, phrase: Phrase, is_listed: bool) -> None:
        """Refuse what only stands like a name, as in "and anon drops it" or "Milk is in the hall"."""
        word, key = phrase.text, key_of(phrase.text)
        if word.lower() in everyday.NAMES:
            return
        if phrase.start:
            doubtful = word.islower() and (is_listed or self.has_capitals)
        else:
            doubtful = is_listed and word.endswith(("ly", "ed", "ing")) and " " not in word
        if doubtful and self.mentions[key] == 1:
            raise QraqError(f'"{word}" does not look like a name, and no other sentence uses it')
        if key in self.handled and key not in self.placed:
            raise QraqError(f'{word} is used as both a name and an object; an object needs "the"')

    def check_room(self, phrase: Phrase) -> None:
        """Refuse what is no room, and a room that may have taken in a stray word."""
        room, key, head = phrase.text, key_of(phrase.text), head_of(phrase.text)
        before, _, last = room.rpartition(" ")
        if phrase.kind == "place_name" and (key in self.names or key in everyday.NAMES):
            raise QraqError(f"{room} is a person, not a room")
        if key in self.actors or (key in self.located and head in everyday.PEOPLE):
            raise QraqError(f"the {room} is a person, not a room")
        if phrase.kind == "noun" and (
            room.lower() in everyday.NOT_PLACES
            or (head in everyday.POCKETS and phrase.determiner != "the")
            or (room.lower() in ("room", "place") and phrase.determiner in ("a", "some"))
            or (not before and head in everyday.MODIFIERS and head not in everyday.SIDES)
            or (
                phrase.determiner not in ("the", "")
                and head not in everyday.PLACES
                and self.mentions[key] == 1
            )
        ):
            raise QraqError(f'"{f"{phrase.determiner} {room}".lstrip()}" is not known to be a room')
        if not before:
            return
        for word in before.split():
            is_shortened = key_of(room.replace(word, "", 1)) in self.rooms and word.lower() in everyday.TIMELY
            if is_shortened or (word in everyday.STRAYS and self.mentions[key] == 1):
                raise QraqError(f'"{word}" may or may not be part of the name of the room')
        if (
            key_of(last) in self.names
            and last.lower() not in everyday.PLACES
            and last.istitle() > before.istitle()
        ):
            raise QraqError(f'"{last}" may be a person or part of the name of the room')
        openings = list(accumulate(before.lower().split()))
        is_whole = not everyday.PLACES.isdisjoint(before.lower().split()) or any(
            key_of(opening) in self.rooms for opening in openings
        )
        is_seat = head in everyday.FURNITURE and key_of(before) not in self.rooms  # "the park bench"
        is_stray = last == head and last.islower() and head not in _LAST_WORDS and not is_seat
        if is_stray and (is_whole or last.endswith(("ed", "ing"))) and self.mentions[key] == 1:
            joined = room.replace(" ", "-")
            raise QraqError(f'"{last}" may not be part of the name of the room; if it is, write "{joined}"')
