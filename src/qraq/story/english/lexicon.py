"""The words that the grammar is made of, by tag, and the words that change nothing or are never read."""

import re
from collections import defaultdict
from collections.abc import Iterator


def listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A verb is its base form, then after slashes its past forms if they are irregular.
_VERBS = {
    "go": """go/went/gone walk run/ran move travel/travelled/traveled journey head hurry return come/came rush
        dash wander stroll step climb sneak/sneaked/snuck creep/crept slip crawl race sprint jog march
        stride/strode drive/drove/driven ride/rode/ridden cycle bike fly/flew/flown swim/swam/swum sail skip
        hop jump leap/leapt/leaped dart bolt flee/fled escape retreat retire proceed continue venture trek
        hike stumble stagger limp tiptoe trudge amble saunter storm burst/burst barge pop nip drift descend
        ascend relocate cross get/got/gotten pass speed/sped zoom scurry scamper trot gallop hasten scramble
        shuffle waddle withdraw/withdrew/withdrawn duck disappear vanish commute teleport skate stomp plod
        slink/slunk scoot hustle bound charge dive/dived/dove wade roam strut pad clamber""",
    "go_in": "go/went/gone come/came step get/got/gotten sneak/sneaked/snuck",
    "set_off": "leave/left head set/set depart make/made",
    "enter": "enter reenter re-enter reach visit",
    "arrive": "arrive land",
    "end": "end wind/wound turn show/showed/shown",
    "exit": "exit",
    "leave": "leave/left",
    "follow": "follow chase",
    "join": "join",
    "make": "make/made find/found",
    "carry": "carry take/took/taken bring/brought drag haul lug move push wheel lead/led escort walk",
    "take": """take/took/taken grab get/got/gotten fetch collect snatch seize lift retrieve pocket
        steal/stole/stolen gather grasp acquire obtain nab buy/bought purchase borrow pick pluck""",
    "pick": "pick scoop snatch lift gather take/took/taken",
    "sight": "see/saw/seen spot notice",
    "find": "find/found",
    "receive": "receive accept",
    "drop": "drop discard release abandon ditch dump deposit",
    "put": "put/put set/set lay/laid place hide/hid/hidden store stash forget/forgot/forgotten",
    "let": "let/let",
    "give": "give/gave/given hand pass lend/lent throw/threw/thrown toss return sell/sold slip",
    "have": "hold/held carry keep/kept",
    "swap": "swap switch",
    "change": "trade change exchange",
    "stay": "stay remain wait stand/stood sit/sat",
    "rise": "get/got/gotten stand/stood sit/sat wake/woke/woken lie/lay",
    "wake": "wake/woke/woken",
    "wait": "wait rest relax smile",
    "lie": "lie/lay rest",
    "start": "start begin/began",
    "contain": "contain",
    "mean": "mean/meant",
}

_OTHERS = {
    "and": "and & but while whereas so",
    "so": "so",
    "be": "is are am was were 's 're 'm",
    "been": "been",
    "auxiliary": "has have had 's 've",
    "have": "has have had",
    "got": "got",
    "do": "does do did will",
    "does": "does do did",
    "did": "did",
    "will": "will can",
    "to_be": "be",
    "found": "found",
    "posture": "standing sitting waiting hiding staying located seated asleep",
    "busy": """playing working sleeping reading cooking studying eating relaxing resting making baking
        watching drinking doing writing washing cleaning painting chatting talking napping gardening""",
    "located": "located",
    "lie": "lying",
    "holding": "holding carrying wearing clutching",
    "bringing": "taking bringing",
    "left": "left kept hidden stored",
    "followed": "followed",
    "alone": "alone",
    "self": "himself herself themselves",
    "day": "day morning",
    "through": "through across along down up",
    "seeing": "seeing",
    "done": "done",
    "hold": "hold",
    "known": "known",
    "called": "called named",
    "stands": "stands",
    "another": "another",
    "name_word": "name",
    "places": "places place rooms positions spots locations seats",
    "room_word": "room place location",
    "way": "way",
    "determiner": "the a an some his her their my our your",
    "possessive": "'s '",
    "pronoun": "he she him her they them",
    "it": "it them",
    "only_it": "it",
    "them": "them",
    "we": "we",
    "someone": "someone somebody",
    "something": "something",
    "there": "there",
    "where": "where",
    "which": "which what",
    "who": "who",
    "when": "after",
    "in": "in at on inside",
    "to": "to into onto inside",
    "on": "on",
    "onto": "onto",
    "in_order_to": "to",
    "from": "from off",
    "for": "for",
    "with": "with",
    "by": "by",
    "of": "of",
    "as": "as",
    "out": "out",
    "off": "off",
    "up": "up",
    "down": "down",
    "behind": "behind",
    "particle": """back over up down out off away across along through round around on in inside straight
        right""",
    "direction": "home upstairs downstairs outside outdoors",
    "nobiliary": "van von de da di del der den du la le al el bin ibn",
}

# "To get a drink" says why someone goes, and changes nothing. These words can be nouns and names as well.
ERRANDS = listed(
    """get fetch find buy make cook bake eat drink have take read write sleep nap rest relax play study wash
    clean watch do feed water check practise practice exercise swim shop change grab
    collect finish prepare brush"""
)

TITLES = listed("mr mrs ms mx dr prof st sr jr capt sgt lt col rev")  # these may end in a full stop

# Words and phrases that change nothing, wherever they stand.
ASIDES = listed(
    """then later next afterwards afterward subsequently finally lastly eventually meanwhile again too also
    now currently presently today soon shortly suddenly immediately instantly promptly just already still both
    all together however actually really simply likewise similarly additionally secondly thirdly ultimately
    quickly slowly quietly silently carefully happily sadly angrily calmly gently softly swiftly rapidly
    hurriedly hastily briskly eagerly nervously anxiously reluctantly secretly stealthily cautiously directly
    casually cheerfully excitedly proudly politely kindly loudly noisily lazily sleepily wearily boldly
    bravely accidentally carelessly clumsily deliberately gladly gratefully neatly safely sneakily gracefully
    unexpectedly abruptly curiously patiently merrily leisurely frantically discreetly exactly thereafter"""
)
_AMOUNT = r"(?:an?|a few|a couple of|some|several|\d+|one|two|three|four|five|ten|twenty|half an)"
_SPAN = r"(?:second|moment|minute|hour|day|week|while|bit|little|little while|short while|time)s?"
_MEAL = r"(?:breakfast|lunch|dinner|supper|tea|school|work|class)"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ON_A = r"(?:(?:early |late )?in the|that|one(?: (?:sunny|rainy|fine|cold|warm|quiet|bright))?)"

# Phrases by what they say of time. Those under ``aside`` say only that the story goes on.
PHRASES = {
    "next_day": r"(?:on )?(?:the next|next|the following) (?:day|morning)",
    "aside": rf"""after (?:all )?(?:that|this)|after (?:{_AMOUNT} {_SPAN}|{_MEAL}|which)|later on
        |(?:{_AMOUNT} )?{_SPAN} later|later (?:that|in the) day|sometime later|following th(?:at|is)|in turn
        |(?:second|third|last)(?= ,)|last of all
        |for (?:breakfast|lunch|dinner|a (?:snack|drink|nap|rest|swim))
        |(?:soon|shortly|right|just) after(?: that| this|(?= ,))
        |right (?:now|away)|(?:at|in|by) the (?:very )?end(?: of the (?:story|day))?|at last|as well|at once
        |once (?:more|again|upon a time)|once(?= there)|one day|at the same time|in the meantime|at present
        |at (?:the|this) moment|at this point|by now|all of a sudden|of course|in a (?:hurry|rush)|on foot
        |with each other|along(?= with)|by (?:bus|car|train|bike|bicycle|taxi|boat|plane|mistake|accident)
        |all the way|(?:can you |could you |please )?tell me(?= where)|do you know(?= where)
        |(?:both|all) of(?= them)""",
    "opening": r"""at first|first(?: of all|ly)?|initially|originally|to (?:begin|start)(?: with|(?= ,))
        |(?:at|in) the (?:very )?(?:start|beginning|outset)(?: of the (?:story|day))?""",
    "past": r"yesterday(?: morning| afternoon| evening)?|last (?:night|week)|this morning",
    "weekday": rf"on (?P<day>{'|'.join(WEEKDAYS)})(?: morning| afternoon| evening)?",
    "clock": r"at (?P<hour>[12]?\d)(?:(?: : |\.)(?P<minute>\d\d))? ?(?P<half>[ap]m|o'clock|(?<=: \d\d))",
    "morning": rf"{_ON_A} morning|at (?:dawn|sunrise|breakfast)",
    "noon": r"at (?:noon|midday|lunchtime|lunch)",
    "afternoon": rf"(?:{_ON_A}|this) afternoon",
    "evening": rf"(?:{_ON_A}|this) evening|at (?:dusk|sunset|dinnertime|dinner)",
    "night": r"(?:at|that|one) night|tonight|at (?:midnight|bedtime)",
}
HOURS = {"morning": (0, 12), "noon": (12, 13), "afternoon": (12, 18), "evening": (17, 22), "night": (20, 24)}

# Words that are never read, by what to tell the writer.
REFUSED = {
    "says what is not so": """not no never neither nor nobody nothing nowhere none noone no-one cannot without
        except almost nearly hardly scarcely barely instead rather isnt wasnt doesnt didnt hasnt wont""",
    "leaves it in doubt": """maybe perhaps possibly probably apparently supposedly allegedly presumably
        seemingly reportedly likely unlikely hopefully perchance either or might could would should must shall
        ought if unless whether suppose supposing assume assuming imagine pretend seems seem seemed thinks
        believes says said wants wanted tries tried sometimes usually often always somewhere anywhere toward
        towards tomorrow""",
    "tells events out of order": """before beforehand earlier previously formerly ago until till since when
        prior""",
    "does not say who or which": """everyone everybody everything anyone anybody anything else elsewhere other
        others same each every any whoever whatever us ours theirs hers yours its this that these those
        himself herself themselves itself myself whom whose""",
}


def _forms(verb: str) -> Iterator[tuple[str, str]]:
    """Each form of a verb, and whether it is the base, ends in -ing, or is some other."""
    base, *past = verb.split("/")
    stem = base + base[-1] if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]|forget|begin", base) else base
    softened = re.sub(r"(?<=[^aeiou])y$", "i", base)
    yield base, "base"
    yield softened + ("es" if re.search(r"(?:[ioxs]|[sc]h)$", softened) else "s"), "other"
    for form in past or [(stem if softened == base else softened).removesuffix("e") + "ed"]:
        yield form, "other"
    yield re.sub(r"(?<=[^eo])e$", "", stem) + "ing", "ing"


def _index() -> tuple[dict[str, frozenset[str]], ...]:
    tables: dict[str, dict[str, set[str]]] = {
        key: defaultdict(set) for key in ("base", "other", "ing", "rest")
    }
    for tag, verbs in _VERBS.items():
        for verb in verbs.split():
            for word, form in _forms(verb):
                tables[form][word].add(tag)
    for tag, words in _OTHERS.items():
        for word in words.split():
            tables["rest"][word].add(tag)
    return tuple({word: frozenset(tags) for word, tags in table.items()} for table in tables.values())


BASE_VERBS, INFLECTED_VERBS, GERUNDS, FUNCTION_WORDS = _index()
WHY_REFUSED = {word: why for why, words in REFUSED.items() for word in words.split()}
