"""Who or what a phrase means, given the story so far. A pronoun is read only if it can mean just one."""

from collections.abc import Iterable
from itertools import count

from qraq.errors import QraqError
from qraq.story.english import everyday
from qraq.story.english.parsing import Phrase
from qraq.story.english.roles import Roles, has_owner, head_of
from qraq.story.sentences import is_variable, with_article
from qraq.story.spelling import Spellings, key_of

_SEXES = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}
_MOST_NAMED = 8


def _sex_of(person: str) -> str:
    """The pronoun that a title or a common first name calls for, if any."""
    word = person.lower().removeprefix("the ").split()[0].rstrip(".")
    return "she" if word in everyday.WOMEN else "he" if word in everyday.MEN else ""


def _unclear(phrase: Phrase, candidates: Iterable[str]) -> QraqError:
    named = list(candidates)
    if not named:
        return QraqError(f'"{phrase.text}" comes before anything that it could mean')
    listed = " or ".join(named[:_MOST_NAMED]) + " or others" * (len(named) > _MOST_NAMED)
    return QraqError(f'"{phrase.text}" could mean {listed}; say which')


class References:
    def __init__(self, roles: Roles, spellings: Spellings) -> None:
        self.roles, self.spellings = roles, spellings
        # Everyone and everything so far, in order.
        self.people: dict[str, None] = {}
        self.things: dict[str, None] = {}
        self.rooms: dict[str, None] = {}
        self.holders: dict[str, str | None] = {}  # "" for an object that lies, None if that is not known
        self.actors: list[str] = []  # the subject of the last act, if it was an event about nobody else
        self.last_things: list[str] = []
        self.vague: list[str] = []  # animals and crowds, whom "someone" may or may not mean
        self._sexes: dict[str, str] = {}
        self._owners: dict[str, object] = {}
        self._numbers = (f"${n}" for n in count(1) if f"${n}" not in roles.variables)
        self.begin_sentence()

    def begin_sentence(self) -> None:
        self.variables_at: dict[Phrase, str] = {}
        self._meant: dict[Phrase, list[str]] = {}
        self._people_here: dict[str, None] = {}
        self._things_here: dict[str, None] = {}

    def persons(
        self, phrases: Iterable[Phrase], subject: Iterable[str] = (), places: bool = False
    ) -> list[str]:
        """A pronoun cannot mean the act's other party, ``subject``. ``places`` is true of a statement."""
        found = []
        for phrase in phrases:
            if phrase not in self._meant:
                self._meant[phrase] = self._persons(phrase, list(subject), places)
                self.people |= dict.fromkeys(self._meant[phrase])
                self._people_here |= dict.fromkeys(self._meant[phrase])
            found += self._meant[phrase]
        if len(set(found)) < len(found):
            raise QraqError("it names someone twice")
        return found

    def objects(self, phrases: Iterable[Phrase], subject: str = "", held: bool = False) -> list[str]:
        """With ``held``, the subject must be holding them, which narrows what "it" can mean."""
        found = []
        for phrase in phrases:
            if phrase not in self._meant:
                self._meant[phrase] = self._objects(phrase, subject, held)
            found += self._meant[phrase]
        if found:
            self.things |= dict.fromkeys(found)
            self._things_here |= dict.fromkeys(found)
            self.last_things = found
        return found

    def room(self, phrase: Phrase, subject: str) -> str:
        self.roles.check_room(phrase)
        text = (
            phrase.text.lower() if phrase.kind == "direction" else self._noun(phrase, subject, is_room=True)
        )
        room = self.spellings.spell("room", text)
        self.rooms[room] = None
        return room

    def _variable(self, phrase: Phrase, role: str) -> str:
        written = phrase.text if phrase.kind == "variable" else next(self._numbers)
        self.variables_at[phrase] = self.spellings.spell(role, written)
        return self.variables_at[phrase]

    def _persons(self, phrase: Phrase, subject: list[str], places: bool) -> list[str]:
        word = phrase.text.lower()
        if word == "one of them" and {*map(key_of, self._they(phrase, [*self.people]))} != self.roles.names:
            raise QraqError('a hidden person can be anyone in the story, and not just "one of them"')
        if phrase.kind in ("variable", "someone"):
            return [self._variable(phrase, "person")]
        if phrase.kind == "pronoun":
            others = [person for person in self.people if person not in subject]
            return (
                [self._he_or_she(phrase, _SEXES[word], others)]
                if word in _SEXES
                else self._they(phrase, others)
            )
        if not self.roles.is_person(phrase):
            raise QraqError(f'"{phrase.text}" stands where a person should')
        if phrase.kind == "name" or key_of(word) in self.roles.names:
            return [self.spellings.spell("person", "I" if word in ("i", "me") else phrase.text)]
        noun = self._noun(phrase, "".join(subject[:1]))
        person = self.spellings.spell("person", noun if "'s " in noun else f"the {noun}")
        if phrase.determiner in ("a", "an", "some") and person in self.people:
            raise QraqError(f'"{phrase.determiner} {noun}" may or may not be {person} of before')
        if person not in self.people and not places and phrase.determiner not in ("a", "an"):
            self._require_stranger(phrase, subject)
        if head_of(noun) in everyday.CREATURES:
            self.vague.append(person)
        return [person]

    def _require_stranger(self, phrase: Phrase, subject: list[str]) -> None:
        """Refuse a first mention such as "the boy" that may be a new way to speak of someone named."""
        head = head_of(phrase.text)
        named = [
            person
            for person in self.people
            if key_of(person) in self.roles.names and person not in subject and not has_owner(phrase)
        ]
        if head in ("doctor", "professor", "captain"):
            named = [person for person in named if person.lower().startswith(("dr", head[:4]))]
        elif head in everyday.DESCRIPTIONS:
            named = [person for person in named if _sex_of(head) in ("", _sex_of(person) or _sex_of(head))]
        elif head not in everyday.CROWDS:
            return
        is_owner = phrase.determiner in _SEXES and len(self.people) == 1
        if named and not is_owner:
            raise _unclear(
                phrase._replace(text=f"{phrase.determiner} {phrase.text}"), [*named, "someone new"]
            )

    def _he_or_she(self, phrase: Phrase, sex: str, candidates: list[str]) -> str:
        """The only candidate, or else one who has just acted and whose name alone fits the pronoun."""
        fitting = candidates
        if len(candidates) > 1:
            here = [person for person in candidates if person in self._people_here]
            rivals = [person for person in here or candidates if _sex_of(person) in (sex, "")]
            is_clear = len(rivals) == 1 and _sex_of(rivals[0]) == sex and rivals == (here or self.actors)
            fitting = rivals if is_clear else []
        if len(fitting) != 1:
            raise _unclear(phrase, candidates)
        if _sex_of(fitting[0]) not in (sex, ""):
            raise _unclear(phrase, [fitting[0], "someone whom the story has not named"])
        if self._sexes.setdefault(fitting[0], sex) != sex:
            raise QraqError(f'{fitting[0]} is called both "he" and "she"')
        return fitting[0]

    def _they(self, phrase: Phrase, candidates: list[str]) -> list[str]:
        here = [person for person in candidates if person in self._people_here]
        for group in (here, self.actors, candidates if len(candidates) == 2 else []):
            if len(group) > 1 and set(group) <= set(candidates) and not any(map(is_variable, group)):
                return group
        raise _unclear(phrase, [f"any of {', '.join(candidates[:_MOST_NAMED])}"] if candidates else [])

    def _objects(self, phrase: Phrase, subject: str, held: bool) -> list[str]:
        if phrase.kind in ("variable", "something"):
            return [self._variable(phrase, "object")]
        if phrase.kind in ("it", "pronoun"):
            return self._it(phrase, subject, held)
        key, head = key_of(phrase.text), head_of(phrase.text)
        if key in self.roles.rooms:
            raise QraqError(f"the {phrase.text} is used as both a room and an object")
        before, _, last = phrase.text.rpartition(" ")
        if before.islower() and last.istitle() and key_of(last) in self.roles.names and " of" not in before:
            raise QraqError(f'"{last}" may be a person or part of the name of an object')
        if phrase.kind == "item" and subject and not self.roles.is_object(key):
            raise QraqError(f'"{phrase.text}" may not be an object; if it is, write "the {phrase.text}"')
        if phrase.kind == "noun" and phrase.determiner != "the" and head in everyday.NOT_THINGS:
            raise QraqError(f'"{f"{phrase.determiner} {phrase.text}".lstrip()}" is not an object')
        thing = self.spellings.spell("object", self._noun(phrase, subject))
        is_untouched = subject and not held and self.holders.get(thing) == ""
        if phrase.determiner in ("a", "an", "some") and thing in self.things and not is_untouched:
            raise QraqError(f'"{phrase.determiner} {thing}" may or may not be the {thing} of before')
        return [thing]

    def _it(self, phrase: Phrase, subject: str, held: bool) -> list[str]:
        candidates = list(self._things_here or self.things)
        in_hand = [thing for thing in candidates if held and self._may_hold(subject, thing)]
        meant = in_hand if in_hand == self.last_things else candidates
        if phrase.text.lower() == "it":
            is_clear = len(meant) == 1
        else:
            is_clear = (
                meant == self.last_things and bool(meant) and (len(meant) > 1 or meant[0].endswith("s"))
            )
        if not is_clear:
            raise _unclear(phrase, map(with_article, candidates))
        return meant

    def _may_hold(self, person: str, thing: str) -> bool:
        holder = self.holders.get(thing)
        return (
            holder is None
            or holder == person
            or (holder != "" and (is_variable(holder) or is_variable(person)))
        )

    def _noun(self, phrase: Phrase, subject: str, is_room: bool = False) -> str:
        """A noun by itself, or with its owner where the story names one: "her room" may be "Ada's room"."""
        noun, key = phrase.text, key_of(phrase.text)
        if has_owner(phrase):
            return noun
        owned = self.roles.owned.get(key, set())
        if phrase.determiner in ("the", "a", "an", "some", ""):
            met = [each for each in owned if not is_room or each in self.rooms]
            if len(set(map(key_of, owned))) > 1 or (owned and not met):
                raise QraqError(f'"the {noun}" may or may not be {" or ".join(sorted(owned))}')
            return min(met, default=noun)
        owner = self._owner(phrase, subject)
        if owned:
            if key_of(mine := f"{owner}'s {noun}") not in map(key_of, owned):
                raise QraqError(
                    f'"{phrase.determiner} {noun}" may or may not be {" or ".join(sorted(owned))}'
                )
            return mine
        if self._owners.setdefault(key, owner) != owner:
            raise QraqError(f'more than one person may have a {noun}; write "Ada\'s {noun}" for each')
        return noun

    def is_pocket(self, phrase: Phrase, person: str) -> bool:
        """Whether a place is on that person, as "her pocket" is, and no object of the story."""
        is_theirs = phrase.determiner in _SEXES and self._owner(phrase, person) == person
        return is_theirs and phrase.text in everyday.POCKETS and not self.roles.is_object(key_of(phrase.text))

    def _owner(self, phrase: Phrase, subject: str) -> object:
        """Only to tell "her room" from "his room": an owner who is unclear equals no other."""
        sex = _SEXES.get(phrase.determiner)
        if sex is None:
            return phrase.determiner
        if subject and self._sexes.get(subject, _sex_of(subject)) in (sex, ""):
            return subject
        fitting = [person for person in self.people if _sex_of(person) in (sex, "")]
        return fitting[0] if len(fitting) == 1 else object()
