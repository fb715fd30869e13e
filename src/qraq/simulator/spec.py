"""What a dataset is: the fields of a file under ``conf/data``, checked."""

import math
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields, replace
from typing import Any

from qraq.errors import require, unknown_choice
from qraq.simulator.configs import dataset_names, read_config
from qraq.story.problem import MAX_COST, MAX_SENTENCES, MAX_VARIABLES
from qraq.story.vocabulary import CANNOT_TELL, WORDS, Vocabulary, WordClass, other_words
from qraq.story.wordings import PLAIN, WORDINGS, Kind

MAX_SPLIT_SIZE = 10_000_000
Range = tuple[int, int]


@dataclass(frozen=True)
class DatasetSpec:
    """docs/datasets.md describes each field. Ranges include both ends."""

    name: str
    names_in_vocabulary: int
    variables_in_vocabulary: int
    objects_in_vocabulary: int
    rooms: Range
    people: Range
    objects: Range
    sentences: Range
    variables: Range
    aliases: bool
    paraphrases: bool
    variable_skew: float
    crowding: tuple[float, float]
    alias_share: float
    defined_aliases: float
    alias_use: float
    variable_reuse: float
    object_events: float
    object_questions: float
    max_readings: int
    validation_size: int
    test_size: int
    # Stored configs may lack these, so a default never changes.
    train_size: int | None = None
    depth: Range | None = None
    depth_shares: tuple[float, ...] | None = None
    least_cost: tuple[float, float] | None = None
    costs: tuple[int, ...] = (1,)
    closed_variables: float = 0.0
    swaps: float = 0.0
    gifts: float = 0.0
    unsaid_origins: float = 0.0
    two_variables: float = 0.0
    bystander_moves: float = 0.0
    empty_rooms: float = 0.0
    hiding: tuple[float, float, float] | None = None
    easy_in_reverse: float = 1.0
    feature_share: float = 1.0
    wordings: int = 68
    blend: tuple[str, ...] = ()
    blend_shares: tuple[float, ...] = ()

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> "DatasetSpec":
        names = [field.name for field in fields(cls)]
        for key in config:
            if key not in names:
                raise unknown_choice("dataset field", key, names)
        for field in fields(cls):
            require(field.name in config or field.default is not MISSING, f"data.{field.name}", "is missing.")
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in config.items()
        }
        for name in (*_RANGES, *_REAL_RANGES, "costs"):
            if _is_number(values.get(name)):
                values[name] = (values[name],) * (1 if name == "costs" else 2)
        return cls(**values)

    def __post_init__(self) -> None:
        self._check_each_field()
        self._check_fields_together()
        self._check_difficulty()
        self._check_blend()

    def _check_each_field(self) -> None:
        require(isinstance(self.name, str), "data.name", f"must be text, not {self.name!r}.")
        for name, (low, high) in (_RANGES | _REAL_RANGES).items():
            if getattr(self, name) is not None or name not in ("depth", "least_cost"):
                _check_range(name, getattr(self, name), low, high, whole=name in _RANGES)
        for name, (low, high) in _COUNTS.items():
            value = getattr(self, name)
            valid = (type(value) is int and low <= value <= high) or (name == "train_size" and value is None)
            require(valid, f"data.{name}", f"must be a whole number from {low} to {high}, not {value!r}.")
        for name, (low, high) in _NUMBERS.items():
            value = getattr(self, name)
            valid = _is_number(value) and low <= value <= high
            require(valid, f"data.{name}", f"must be a number from {low} to {high}, not {value!r}.")
        for name in ("aliases", "paraphrases"):
            require(isinstance(getattr(self, name), bool), f"data.{name}", "must be true or false.")
        valid = self.depth_shares is None or _are_numbers(self.depth_shares, 0, math.inf)
        require(valid, "data.depth_shares", "must be a list of shares from depth 0 up, or null.")
        costs = self.costs if isinstance(self.costs, tuple) else ()
        valid = bool(costs) and all(type(cost) is int and 1 <= cost <= MAX_COST for cost in costs)
        require(valid, "data.costs", f"must be a list of whole numbers from 1 to {MAX_COST}.")
        valid = self.hiding is None or (_are_numbers(self.hiding, 0.01, 1) and len(self.hiding) == 3)
        require(valid, "data.hiding", "must be [moves, swaps, object events], each from 0.01 to 1, or null.")

    def _check_fields_together(self) -> None:
        for name, pool in (
            ("people", "names_in_vocabulary"),
            ("variables", "variables_in_vocabulary"),
            ("objects", "objects_in_vocabulary"),
        ):
            most, available = getattr(self, name)[1], getattr(self, pool)
            require(most <= available, f"data.{name}", f"reaches {most}, but data.{pool} is {available}.")
        context = self.people[0] + self.objects[0]
        # An alias is the one variable that needs no event of its own.
        events = max(1, self.variables[0] - self.aliases * self.people[0])
        require(
            context + events <= self.sentences[1],
            "data.sentences",
            f"allows at most {self.sentences[1]}, but data.people, data.objects and data.variables "
            f"need at least {context + events}.",
        )
        for name, needed, enough in (
            ("swaps", "two people", self.people[1] > 1),
            ("gifts", "two people and an object", self.people[1] > 1 and self.objects[1] > 0),
            ("two_variables", "swaps or objects", self.swaps > 0 or self.objects[1] > 0),
            ("bystander_moves", "four people, so that three are left to swap", self.people[1] > 3),
        ):
            require(enough or not getattr(self, name), f"data.{name}", f"needs {needed}.")

    def _check_difficulty(self) -> None:
        variables = self.variables[1]
        require(
            self.easy_in_reverse == 1 or bool(self.least_cost),
            "data.easy_in_reverse",
            "needs data.least_cost.",
        )
        if self.least_cost:
            require(
                self.least_cost[0] <= variables * max(self.costs),
                "data.least_cost",
                f"starts at {self.least_cost[0]}, but asking everything that data.variables and data.costs "
                f"allow costs {variables * max(self.costs)}.",
            )
        if self.depth is None:
            require(self.depth_shares is None, "data.depth_shares", "must be null, since data.depth is.")
            return
        require(
            self.depth[1] <= variables,
            "data.depth",
            f"reaches {self.depth[1]}, but data.variables allows at most {variables} to ask about.",
        )
        require(
            self.depth_shares is None or len(self.depth_shares) > self.depth[1],
            "data.depth_shares",
            f"needs a share for each depth from 0 to {self.depth[1]}; null gives equal shares.",
        )
        require(
            any(self.depth_weights),
            "data.depth",
            "has no depth that data.depth_shares and data.least_cost both allow.",
        )

    def _check_blend(self) -> None:
        names, shares = self.blend, self.blend_shares
        valid = isinstance(names, tuple) and all(isinstance(name, str) for name in names)
        require(valid, "data.blend", "must be a list of datasets.")
        valid = _are_numbers(shares, 0, 1) and len(shares) == len(names) and math.fsum(shares) <= 1
        require(
            valid or not names, "data.blend_shares", "needs a share for each of data.blend, 1 at most in all."
        )
        for name in names:
            require(not read_config(name).get("blend"), "data.blend", f"has {name}, which is a blend itself.")
            part = load_spec(name)
            enough = {
                "sentences": part.sentences[1] <= self.sentences[1],
                "variables": part.variables[1] <= self.variables[1],
                "words": all(
                    {*part.vocabulary.of_class(kind)} <= {*self.vocabulary.of_class(kind)}
                    for kind in WordClass
                ),
                "costs": self.weighs_costs or not part.weighs_costs,
            }
            lacking = " and ".join(what for what, suffices in enough.items() if not suffices)
            require(
                not lacking,
                "data.blend",
                f"has {name}, which needs more {lacking} than this dataset has; data.blend=[] drops it.",
            )

    def shrunk(self, size: float) -> "DatasetSpec":
        """Easier stories in the same words: ``size`` times the events and variables, none chosen as hard.

        A dataset that is chosen by least cost still leaves out the stories that need no query.
        """
        context = self.people[1] + self.objects[1]
        shortest, longest = (
            min(count, max(context + 1, round(context + (count - context) * size)))
            for count in self.sentences
        )
        events = longest - self.people[0] - self.objects[0]
        most = round(self.variables[1] * size)
        must_ask = self.least_cost and self.least_cost[0] >= 1 and most > 1
        return replace(
            self,
            sentences=(shortest, longest),
            variables=(min(events, round(self.variables[0] * size * size)), most),
            depth=None,
            depth_shares=None,
            least_cost=(1, most * max(self.costs)) if must_ask else None,
            easy_in_reverse=1.0,
            blend=(),
        )

    def size_of(self, split: str) -> int:
        return {"train": self.train_size or 0, "validation": self.validation_size, "test": self.test_size}[
            split
        ]

    @property
    def shape(self) -> tuple[int, int, int]:
        """The most sentences, variables and answers that a problem has."""
        return self.sentences[1], self.variables[1], len(self.vocabulary.rooms)

    @property
    def depth_weights(self) -> list[float]:
        """The share of each depth from 0 up. Empty if problems are not chosen by depth."""
        if self.depth is None:
            return []
        lowest = max(self.depth[0], bool(self.least_cost and self.least_cost[0]))  # at depth 0 all is free
        shares = self.depth_shares or (1,) * (self.depth[1] + 1)
        return [float(shares[depth] * (depth >= lowest)) for depth in range(self.depth[1] + 1)]

    @property
    def weighs_costs(self) -> bool:
        """Whether problems state their costs, and are written with their plans."""
        return self.least_cost is not None or self.closed_variables > 0 or set(self.costs) != {1}

    @property
    def known_wordings(self) -> list[int]:
        """Their ids. A wording or a kind that is added later is not among them."""
        kinds = {*_ALWAYS_KNOWN, *[Kind.SWAP] * (self.swaps > 0), *[Kind.GIVE] * (self.gifts > 0)}
        paraphrases = range(self.wordings if self.paraphrases else 0)
        return sorted(n for n in {*PLAIN.values(), *paraphrases} if WORDINGS[n].kind in kinds)

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(
            other=other_words(self.known_wordings),
            people=WORDS[WordClass.PERSON][: self.names_in_vocabulary],
            variables=WORDS[WordClass.VARIABLE][: self.variables_in_vocabulary],
            objects=WORDS[WordClass.OBJECT][: self.objects_in_vocabulary if self.objects[1] else 0],
            rooms=WORDS[WordClass.ROOM][: self.rooms[1]] + [CANNOT_TELL] * (self.closed_variables > 0),
        )


_ALWAYS_KNOWN = [kind for kind in Kind if kind < Kind.SWAP]
_RANGES = {
    "rooms": (2, len(WORDS[WordClass.ROOM])),
    "people": (1, len(WORDS[WordClass.PERSON])),
    "objects": (0, len(WORDS[WordClass.OBJECT])),
    "sentences": (2, MAX_SENTENCES),
    "variables": (0, MAX_VARIABLES),
    "depth": (0, MAX_VARIABLES),
}
_REAL_RANGES = {"crowding": (0, 1), "least_cost": (0, MAX_VARIABLES * MAX_COST)}
_COUNTS = {
    "names_in_vocabulary": (1, len(WORDS[WordClass.PERSON])),
    "variables_in_vocabulary": (0, len(WORDS[WordClass.VARIABLE])),
    "objects_in_vocabulary": (0, len(WORDS[WordClass.OBJECT])),
    "wordings": (1, len(WORDINGS)),
    "max_readings": (1, 20_000),
    "train_size": (1, MAX_SPLIT_SIZE),
    "validation_size": (1, MAX_SPLIT_SIZE),
    "test_size": (1, MAX_SPLIT_SIZE),
}
_CHANCES = (
    "alias_share",
    "defined_aliases",
    "alias_use",
    "variable_reuse",
    "object_events",
    "object_questions",
    "closed_variables",
    "swaps",
    "gifts",
    "unsaid_origins",
    "two_variables",
    "bystander_moves",
    "empty_rooms",
    "easy_in_reverse",
    "feature_share",
)
_NUMBERS = dict.fromkeys(_CHANCES, (0, 1)) | {"variable_skew": (-10, 10)}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _are_numbers(values: object, low: float, high: float) -> bool:
    return isinstance(values, tuple) and all(_is_number(value) and low <= value <= high for value in values)


def _check_range(name: str, value: Any, low: int, high: int, whole: bool) -> None:
    valid = (
        isinstance(value, tuple)
        and len(value) == 2
        and all(type(end) is int if whole else _is_number(end) for end in value)
        and low <= value[0] <= value[1] <= high
    )
    shown = list(value) if isinstance(value, tuple) else value
    require(valid, f"data.{name}", f"must be [lowest, highest] within {low} to {high}, not {shown!r}.")


def load_spec(data: str, **overrides: Any) -> DatasetSpec:
    """A dataset under ``conf/data``, with any of its fields replaced."""
    return DatasetSpec.from_config(read_config(data) | overrides)


def describe(spec: DatasetSpec) -> dict[str, Any]:
    """The dataset's name and any changed fields, so that a result is never filed under the name alone."""
    named = vars(load_spec(spec.name)) if spec.name in dataset_names() else vars(spec)
    changed = {
        name: value for name, value in vars(spec).items() if value != named[name] and name != "train_size"
    }
    return {"data": spec.name, "data_overrides": changed}
