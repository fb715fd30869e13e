"""Telling parsed sentences as plain ones, in order. What a reader could take in two ways is refused."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from qraq.errors import QraqError
from qraq.story.english import everyday
from qraq.story.english.parsing import Act, Parse, Phrase
from qraq.story.english.references import References
from qraq.story.english.roles import STATEMENTS, Roles, head_of
from qraq.story.sentences import Sentence, is_variable, with_article
from qraq.story.spelling import Spellings, key_of
from qraq.story.wordings import CONTEXT_KINDS, PLAIN, Kind

_LEFT_BEHIND = re.compile(r"\bbehind\b|\bbut\b.*\b(?:leaves?|left)\b", re.IGNORECASE)


class Told(NamedTuple):
    sentences: list[Sentence]
    text: str  # as it was written, with a variable for each "someone" and "something"


def _one(words: Sequence[str], what: str) -> str:
    if len(words) != 1:
        raise QraqError(f"it must be about one {what}")
    return words[0]


class Narration:
    """Each verb of the grammar has a method of its name, which says what the act comes to."""

    def __init__(self, parses: Sequence[Parse], spellings: Spellings) -> None:
        self.roles = Roles(parses)
        self.known = References(self.roles, spellings)
        self.story: list[Sentence] = []
        self.begun = False  # whether there has been an event
        self.definitions: dict[str, str] = {}
        self.delivered: dict[str, str] = {}  # who took each object to a room, and may have left it there
        self.hour = 0.0  # the earliest that it can be by now
        self.day: int | None = None  # of the week
        self.left: str | None = None  # a room that was left, until the next act says for where
        self.opening = False  # whether this sentence says that it is about the start

    def tell(self, parse: Parse) -> Told:
        """Raises a ``QraqError`` that gives the reason alone."""
        start, self.left = len(self.story), None
        self.known.begin_sentence()
        self._keep_time(parse)
        for index, act in enumerate(parse.acts):
            if self.left is not None and (
                act.verb != "go" or act.origin or act.who != parse.acts[index - 1].who
            ):
                break
            is_listed = (
                len(parse.acts) > 1 or len(act.who) > 1 or (bool(act.other) and act.verb in ("go", "be"))
            )
            for phrase in (*act.who, *act.other):
                if phrase.kind == "name":
                    self.roles.check_name(phrase, is_listed)
            self._require_in_order(act, parse.text)
            getattr(self, f"_{act.verb}")(act)
            self.opening = False
        if self.left is not None:
            room = f"the {self.left}, which is a room" if self.left else "the room"
            raise QraqError(f"it says that someone leaves {room}, but not for where")
        text = parse.text
        for phrase, variable in sorted(self.known.variables_at.items(), key=lambda pair: -pair[0].start):
            text = text[: phrase.start] + variable + text[phrase.end :]
        return Told(self.story[start:], text)

    def _keep_time(self, parse: Parse) -> None:
        self.opening = any(time.kind == "opening" for time in parse.times)
        for kind, _, (earliest, latest), day in parse.times:
            if kind == "weekday":
                if self.begun if self.day is None else day < self.day:
                    raise QraqError("it may tell events out of order")
                self.day, self.hour = day, self.hour if day == self.day else 0
            is_early = kind == "opening" and self.begun and parse.acts[0].verb not in STATEMENTS
            if is_early or latest < self.hour or (kind == "past" and self.story):
                raise QraqError("it may tell events out of order")
            self.hour = 0 if kind == "next_day" else max(self.hour, earliest)

    def _require_in_order(self, act: Act, text: str) -> None:
        """In "she goes out but leaves the key behind", the key may have been left first."""
        has_moved = bool(self.story) and self.story[-1].kind in (Kind.GO, Kind.MOVE)
        if has_moved and act.verb in ("leave", "drop") and not act.site and _LEFT_BEHIND.search(text):
            raise QraqError("it does not say whether the object is left before or after the move")

    def _say(
        self, kind: Kind, who: str = "", what: str = "", origin: str = "", room: str = "", name: str = ""
    ) -> None:
        self.story.append(Sentence(PLAIN[kind], who, what, origin, room, name))
        self.begun |= kind not in (*CONTEXT_KINDS, Kind.HOLD)
        holders = self.known.holders
        if self.known.vague and any(map(is_variable, (who, name))):
            raise QraqError(f"a hidden person may or may not be {self.known.vague[0]}; give them a name")
        if kind in (Kind.GO, Kind.MOVE, Kind.SWAP):
            for thing, carrier in self.delivered.items():
                if carrier in (who, name) or any(map(is_variable, (carrier, who, name))):
                    self.delivered = {}
                    raise QraqError(
                        f"{carrier} may have left the {thing} behind; say who has or drops it first"
                    )
        elif kind == Kind.PLACE_OBJECT:
            holders.setdefault(what, "")
        elif what:
            self.delivered.pop(what, None)
            if is_variable(what):
                holders.update(
                    {thing: None for thing, by in holders.items() if bool(by) != (kind == Kind.PICK_UP)}
                )
            holders[what] = "" if kind == Kind.DROP else name or who

    def _subject(self, act: Act) -> list[str]:
        """The people who do an event."""
        if act.who[0].kind != "relative":
            others = [key_of(phrase.text) for phrase in act.other if phrase.kind == "name"]
            named = [person for person in self.known.people if key_of(person) in others] if others else []
            return self.known.persons(act.who, named if act.who[0].kind == "pronoun" else ())
        if not (last := self.story[-1]).name or last.kind == Kind.ALIAS:
            raise QraqError('"who" must follow the person who is given something')
        return [last.name]

    def _room(
        self, phrases: tuple[Phrase, ...], people: list[str], arrives: bool = False, leaves: bool = False
    ) -> str:
        if not phrases:
            return ""
        if self._is_the_room(phrases[0]) and (arrives or leaves):
            if len(self.known.rooms) > 1:
                raise QraqError("it does not say which room")
        elif phrases[0].kind != "there":
            return self.known.room(phrases[0], people[0] if len(people) == 1 else "")
        return self._there(people, arrives)

    def _is_the_room(self, phrase: Phrase) -> bool:
        """Whether "the room" stands for one that was named, and is not itself a name."""
        is_bare = (phrase.determiner, phrase.text.lower()) == ("the", "room")
        return is_bare and bool(self.known.rooms) and "room" not in map(key_of, self.known.rooms)

    def _around(self, furniture: Phrase, things: list[str]) -> str:
        """The room that a table stands in, if what lies on it may be picked up. Else it is a place itself."""
        *room, last = furniture.text.lower().split()
        if last not in everyday.FURNITURE or furniture.text in self.known.rooms:
            return ""
        if room:
            is_room = " ".join(room) in everyday.BARE_PLACES or key_of("".join(room)) in self.roles.rooms
            return (
                self.known.room(furniture._replace(text=furniture.text.rpartition(" ")[0]), "")
                if is_room
                else ""
            )
        if not self.roles.hides_objects and self.roles.handled.isdisjoint(map(key_of, things)):
            return ""
        if len(self.known.rooms) == 1:
            return next(iter(self.known.rooms))
        if self.roles.hides_objects and len(self.roles.rooms) > 1:
            raise QraqError(f"it does not say which room the {last} is in")
        return ""

    def _there(self, people: list[str], arrives: bool = False) -> str:
        """The room of the sentence before. Nobody goes to the one that they were just said to be in."""
        last = self.story[-1] if self.story else Sentence(0)
        rooms = [last.room] if last.room and not last.origin else list(self.known.rooms)
        if len(rooms) != 1 or (arrives and last.who in people):
            raise QraqError("it does not say which room")
        return rooms[0]

    def _is_person(self, phrase: Phrase) -> bool:
        is_plural = phrase.text.lower() in ("they", "them")
        if is_plural and any(thing.endswith("s") for thing in self.known.last_things):
            if len(self.known.people) > 1:
                raise QraqError(f'"{phrase.text}" could mean people or objects; say which')
            return False
        if phrase.text.lower() == "them" and len(self.known.last_things) > 1:
            return False
        return self.roles.is_person(phrase)

    def _be(self, act: Act, lying: bool = False, room: str = "") -> None:
        met = self.known.people.keys() | self.known.things.keys() if self.opening and self.begun else set()
        self._require_unrelated(act.what)
        people = self.known.persons(filter(self._is_person, act.who), places=True)
        if act.other and (not people or not all(map(self._is_person, act.other))):
            raise QraqError('"with" an object may mean holding it or beside it')
        people += self.known.persons(act.other, people, places=True)
        things = self.known.objects([phrase for phrase in act.who if not self._is_person(phrase)])
        if self.begun and any(
            phrase.kind == "someone" and not any(self.known.variables_at[phrase] in s for s in self.story)
            for phrase in (*act.who, *act.other)
        ):
            raise QraqError('"someone" can only be placed before the first event; say where they go instead')
        room = room or ("" if people else self._around(act.room[0], things)) or self._room(act.room, people)
        if met.intersection((*people, *things)):
            raise QraqError("it tells of the start after events have begun")
        for person in people:
            self._say(Kind.PLACE_PERSON, person, room=room)
        for thing in things:
            if is_variable(thing):
                raise QraqError("only a named object can be placed")
            if lying and self.known.holders.get(thing, "") != "":
                raise QraqError(f"someone may be holding the {thing}; say who drops it")
            self._say(Kind.PLACE_OBJECT, what=thing, room=room)
        self.known.actors = people if len(people) == len(self.known.people) > 1 else []

    def _be_with(self, act: Act) -> None:
        """Both "so is Ben" and "Ben is with Ada" take their room from the sentence before."""
        last = self.story[-1] if self.story else Sentence(0)
        if act.other and not any(map(self._is_person, act.who)):
            return self._have(Act("have", act.other, act.who))
        if act.other:
            is_clear = bool(last.room) and self.known.persons(act.other) == [last.who]
        else:
            is_clear = last.kind in (Kind.PLACE_PERSON, Kind.PLACE_OBJECT)
        if not is_clear:
            raise QraqError("it does not say which room")
        self._be(act._replace(other=()), room=last.room)

    def _start_in(self, act: Act) -> None:
        self.opening = True
        self._be(act)

    def _lie(self, act: Act) -> None:
        self._be(act, lying=True)

    def _alias(self, act: Act) -> None:
        variable, name = sorted((*act.who[:1], *act.other), key=lambda phrase: phrase.kind != "variable")
        if len(act.who) > 1 or (variable.kind, name.kind) != ("variable", "name"):
            raise QraqError("it is outside the grammar")
        alias, person = self.known.persons([variable, name])
        del self.known.people[alias]
        self.definitions[alias] = person
        self._say(Kind.ALIAS, alias, name=person)

    def _require_unrelated(self, phrases: tuple[Phrase, ...]) -> None:
        """An errand or a pastime changes nothing, unless it is about something else in the story."""
        for phrase in phrases:
            if self.roles.is_object(key := key_of(phrase.text)) or key in self.roles.rooms:
                raise QraqError(f"it does not say what happens to the {phrase.text}")

    def _go(self, act: Act) -> None:
        people = self._subject(act)
        self._require_unrelated(act.what)
        company = [phrase for phrase in act.other if self._is_person(phrase)]
        cargo = [phrase for phrase in act.other if phrase not in company]
        if cargo:
            self._bring(_one(people, "person"), cargo)
        people = people + self.known.persons(company, people)
        origin, self.left = self.left or self._room(act.origin, people, leaves=True), None
        room = self._room(act.room, people, arrives=not origin or act.room[0].kind == "there")
        if len(people) > 1 and not origin:
            self._require_distinct(people)
        for person in people:
            self._say(Kind.MOVE if origin else Kind.GO, person, origin=origin, room=room)
        self.known.actors = people

    def _require_distinct(self, people: list[str]) -> None:
        """Two moves cannot say that their movers differ, unless both leave one room."""
        if any(is_variable(self.definitions.get(person, person)) for person in people):
            raise QraqError("a hidden person can only go with others from a room that is named")

    def _bring(self, person: str, phrases: list[Phrase]) -> list[str]:
        """Have a person hold what they are about to move with."""
        things = self.known.objects(phrases, person, held=True)
        for thing in things:
            holder = self.known.holders.get(thing, None if is_variable(thing) else "unmentioned")
            if holder is None:
                raise QraqError(f"it does not say whether {person} already holds {with_article(thing)}")
            self.delivered.pop(thing, None)
            if holder != person:
                self._say(Kind.HOLD if holder else Kind.PICK_UP, person, thing)
        return things

    def _carry(self, act: Act) -> None:
        first, key = act.other[0], key_of(act.other[0].text)
        if first.text.lower() in everyday.TRANSPORT and not self.roles.is_object(key):
            return self._go(act._replace(other=act.other[1:]))
        if (
            first.kind == "variable"
            and key not in self.roles.handled | self.roles.actors | self.roles.located
        ):
            raise QraqError(f"{first.text} could be a person or an object")
        cargo = [phrase for phrase in act.other if not self._is_person(phrase)]
        self._go(act)
        if cargo:
            self.delivered |= dict.fromkeys(self.known.objects(cargo), self._subject(act)[0])

    def _follow(self, act: Act) -> None:
        leaders = self.known.actors
        people = self._subject(act)
        leaders = self.known.persons(act.other, people) or leaders
        if not act.room and (not leaders or self.story[-1:] == [] or self.story[-1].who not in leaders):
            raise QraqError("it does not say to which room")
        self._require_distinct(people + leaders)
        room = self._room(act.room, people) or self.story[-1].room or self._there(people)
        if act.room:
            for leader in leaders if act.other else []:
                self._say(Kind.PLACE_PERSON, leader, room=room)
        origin = self._room(act.origin, people)
        for person in people:
            self._say(Kind.MOVE if origin else Kind.GO, person, origin=origin, room=room)
        self.known.actors = []

    def _echo(self, act: Act) -> None:
        """To do as the last person did, if that was to move."""
        last = self.story[-1] if self.story else Sentence(0)
        people = self._subject(act)
        if last.kind not in (Kind.GO, Kind.MOVE) or self.known.persons(act.other, people) not in (
            [],
            [last.who],
        ):
            raise QraqError("it does not say to which room")
        self._require_distinct([*people, last.who])
        for person in people:
            self._say(last.kind, person, origin=last.origin, room=last.room)
        self.known.actors = []

    def _depart(self, act: Act) -> None:
        people = self._subject(act)
        is_own_room = self._is_the_room(act.origin[0]) and not any(map(is_variable, people))
        self.left = "" if is_own_room else self._room(act.origin, people, leaves=True)

    def _leave(self, act: Act) -> None:
        """To leave an object is to drop it, and to leave anything else is to go from it."""
        first = act.what[0]
        if first.kind == "it" and self.known.rooms and self.story[-1].room:
            raise QraqError('"it" could mean an object or the room')
        key = key_of(first.text)
        is_thing = self.roles.is_object(key) or key in everyday.THINGS or first.determiner != "the"
        if first.kind != "noun" or len(act.what) > 1 or (is_thing and key not in self.roles.rooms):
            return self._drop(act)
        self._depart(act._replace(origin=act.what))

    def _handle(self, kind: Kind, act: Act) -> None:
        person = _one(self._subject(act), "person")
        other = _one(self.known.persons(act.other, [person]), "person") if act.other else ""
        who, name = (other, person) if act.verb == "receive" else (person, other)
        for phrase in act.what:
            if phrase.kind == "noun" and key_of(phrase.text) in self.roles.actors:
                self.roles.is_person(phrase)
        for thing in self.known.objects(act.what, who, held=kind != Kind.PICK_UP):
            if kind == Kind.PICK_UP and self.delivered:
                self._set_down(thing)
            self._say(kind, who, thing, name=name)
        self.known.actors = [] if other else [person]
        if act.site and (site := act.site[0]).kind != "there":
            if kind == Kind.HOLD and self.known.is_pocket(site, person):
                return
            if (
                head_of(site.text) in everyday.FURNITURE
                and " " in site.text
                and (room := self._around(site, []))
            ):
                return self._say(Kind.PLACE_PERSON, person, room=room)
            is_room = key_of(site.text) in self.roles.rooms or site.kind != "noun"
            if is_room or site.text.lower() not in everyday.FURNITURE:
                if not is_room and head_of(site.text) not in everyday.PLACES - everyday.FURNITURE:
                    raise QraqError(f"the {site.text} is not known to be a room")
                self._say(Kind.PLACE_PERSON, person, room=self._room(act.site, [person]))
            elif self.roles.is_object(key_of(site.text)):
                raise QraqError(f"one object cannot be put on another, such as the {site.text}")
            elif (
                kind == Kind.DROP
                and not is_variable(person)
                and not any(s.who == person and s.room for s in self.story)
            ):
                raise QraqError(f"it does not say which room the {site.text} is in")

    def _set_down(self, thing: str) -> None:
        """What is picked up was not kept by whoever brought it or found it."""
        if is_variable(thing):
            brought, carrier = next(iter(self.delivered.items()))
            raise QraqError(f"{carrier} may or may not have put down the {brought}; say so first")
        if thing in self.delivered:
            self._say(Kind.DROP, self.delivered[thing], thing)

    def _take(self, act: Act) -> None:
        if act.site and act.site[0].kind == "noun" and self.roles.is_person(act.site[0]):
            return self._receive(act._replace(verb="receive", other=act.site, site=()))
        self._handle(Kind.PICK_UP, act)

    def _find(self, act: Act) -> None:
        """Whoever finds something may or may not keep it, so the story must go on to say."""
        self._handle(Kind.PICK_UP, act)
        if any(map(is_variable, things := self.known.last_things)):
            raise QraqError("to find something is not yet to pick it up")
        self.delivered |= dict.fromkeys(things, self._subject(act)[0])

    def _wear(self, act: Act) -> None:
        """To put something on, or in one's pocket, is to hold it, whether or not one did."""
        person = _one(self._subject(act), "person")
        things = self.known.objects(act.what, person)
        is_held = all(self.known.holders.get(thing) == person for thing in things)
        self._handle(Kind.HOLD if is_held else Kind.PICK_UP, act._replace(site=()))

    def _drop(self, act: Act) -> None:
        if act.site and self.known.is_pocket(act.site[0], _one(self._subject(act), "person")):
            return self._wear(act)
        self._handle(Kind.DROP, act)

    def _have(self, act: Act) -> None:
        self._handle(Kind.HOLD, act)

    def _give(self, act: Act) -> None:
        self._handle(Kind.GIVE, act)

    _receive = _give

    def _swap(self, act: Act) -> None:
        people = self._subject(act)
        pair = people + self.known.persons(act.other, people)
        if len(pair) != 2:
            raise QraqError("a swap takes two people")
        self._say(Kind.SWAP, pair[0], name=pair[1])
        self.known.actors = pair

    def _ask(self, act: Act) -> None:
        if self._is_person(act.who[0]):
            self._say(Kind.ASK_PERSON, _one(self.known.persons(act.who), "person"))
        else:
            self._say(Kind.ASK_OBJECT, what=_one(self.known.objects(act.who), "object"))
        if any(map(is_variable, self.story[-1].mentions)):
            raise QraqError("the question must be about someone or something that is named")

    def _ask_gone(self, act: Act) -> None:
        """Where someone went is where they are, if they moved just once."""
        self._ask(act)
        who, moves = self.story[-1].who, (Kind.GO, Kind.MOVE, Kind.SWAP)
        movers = [word for s in self.story if s.kind in moves for word in (s.who, s.name)]
        if not who or movers.count(who) != 1 or any(map(is_variable, movers)):
            raise QraqError("it may be about any of several moves")
