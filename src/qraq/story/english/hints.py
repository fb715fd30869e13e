"""The nearest form that would be read, for a sentence that was not."""

from difflib import get_close_matches

from qraq.story.english import everyday, lexicon
from qraq.story.english.tagging import Word, tag
from qraq.story.sentences import Sentence, write_sentence
from qraq.story.wordings import PLAIN, Kind

# The first of these tags that a word has says what the sentence is about.
_KINDS = {
    **dict.fromkeys(("swap", "change"), Kind.SWAP),
    "give": Kind.GIVE,
    **dict.fromkeys(("take", "pick", "find"), Kind.PICK_UP),
    **dict.fromkeys(("drop", "put", "let"), Kind.DROP),
    **dict.fromkeys(("go", "enter", "arrive", "exit", "follow", "carry"), Kind.GO),
    **dict.fromkeys(("stay", "start", "lie"), Kind.PLACE_PERSON),
}
_VERBS = lexicon.BASE_VERBS | lexicon.INFLECTED_VERBS | lexicon.GERUNDS


def _mentions(words: list[Word]) -> dict[str, list[str]]:
    """The people, and the nouns by what comes before them: "from", another preposition, or neither."""
    found: dict[str, list[str]] = {"who": [], "what": [], "origin": [], "room": []}
    slot, is_noun, is_open = "what", False, False
    for word in words:
        lower = word.text.lower()
        if word.tags & {"from", "to", "in", "for"} or lower in ("toward", "towards", "inn"):
            slot, is_noun, is_open = "origin" if "from" in word.tags else "room", False, False
        elif "determiner" in word.tags:
            is_noun, is_open = True, False
        elif is_open and not word.paused and lower in everyday.PLACES:
            found[slot][-1] += f" {word.text}"
        elif "sole" in word.tags and (is_noun or (slot != "what" and lower in everyday.PLACES)):
            slot = "room" if slot == "what" and lower in everyday.PLACES else slot
            found[slot].append(word.text)
            is_noun, is_open = False, True
        else:
            is_name = (
                "given" in word.tags
                or (lower in everyday.NAMES and word.text not in everyday.ALSO_NAMES)
                or ("plain" in word.tags and not word.start)
            )
            if word.tags & {"variable", "someone"} or ("name" in word.tags and is_name):
                found["who"].append(word.text)
            slot, is_open = "what", False
    return found


def _kind(words: list[Word], found: dict[str, list[str]]) -> Kind:
    nouns = {part for slot in found.values() for noun in slot for part in noun.split()}
    spelt = [word.text.lower() for word in words if word.text not in nouns]
    if not {"where", "which", "who", "what"}.isdisjoint(spelt[:2]):
        return Kind.ASK_OBJECT if found["what"] else Kind.ASK_PERSON
    unknown = [word.text.lower() for word in words if "plain" in word.tags and word.text not in nouns]
    guessed = (match for word in unknown[:3] for match in get_close_matches(word, _VERBS, 1, 0.8))
    for verb in (*spelt, *guessed):
        for name, kind in _KINDS.items():
            if name in _VERBS.get(verb, ()) and (
                found["what"] or kind in (Kind.SWAP, Kind.GO, Kind.PLACE_PERSON)
            ):
                return kind
    if not {"to", "into", "from", "leaves", "left"}.isdisjoint(spelt):
        return Kind.GO
    return Kind.PICK_UP if found["what"] and found["who"] and not found["room"] else Kind.PLACE_PERSON


def nearest_form(text: str) -> str:
    """A plain form with the sentence's own words in it, and capitals for those that it lacks."""
    words = tag(text.rstrip(".?!; ")).words
    found = _mentions(words)
    kind = _kind(words, found)
    if kind == Kind.GO and not found["origin"] and {"leaves", "left"} & {word.text.lower() for word in words}:
        found["origin"], found["room"] = (found["room"] + found["what"])[:1], found["room"][1:]
    if kind == Kind.GO and found["origin"]:
        kind = Kind.MOVE
    if kind == Kind.PLACE_PERSON and found["what"] and not found["who"]:
        kind = Kind.PLACE_OBJECT
    who, name, *_ = *found["who"], "NAME", "NAME"
    what, origin, room = [*found["what"], "OBJECT"][0], [*found["origin"], ""][0], [*found["room"], "ROOM"][0]
    return write_sentence(Sentence(PLAIN[kind], who, what, origin, room, name))
