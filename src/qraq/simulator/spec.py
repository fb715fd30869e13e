"""What a dataset is: the fields of a file under ``conf/data``, checked."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import yaml

from qraq.errors import QraqError, require, unknown_choice
from qraq.paths import CONF
from qraq.story.problem import MAX_SENTENCES, MAX_VARIABLES
from qraq.story.vocabulary import WORDS, Vocabulary, WordClass, other_words
from qraq.story.wordings import PLAIN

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
    depth: Range
    depth_shares: tuple[float, ...] | None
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
    train_size: int | None
    validation_size: int
    test_size: int

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> "DatasetSpec":
        names, config = [field.name for field in fields(cls)], {"train_size": None, **config}
        for key in config:
            if key not in names:
                raise unknown_choice("dataset field", key, names)
        for name in names:
            require(name in config, f"data.{name}", "is missing.")
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in config.items()
        }
        for name in (*_RANGES, "crowding"):
            if _is_number(values[name]):
                values[name] = (values[name], values[name])
        return cls(**values)

    def __post_init__(self) -> None:
        self._check_each_field()
        self._check_fields_together()

    def _check_each_field(self) -> None:
        for name, (low, high) in _RANGES.items():
            _check_range(name, getattr(self, name), low, high, whole=True)
        _check_range("crowding", self.crowding, 0, 1, whole=False)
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
        shares = self.depth_shares
        valid = shares is None or (
            isinstance(shares, tuple) and all(_is_number(s) and s >= 0 for s in shares)
        )
        require(valid, "data.depth_shares", "must be a list of shares from depth 0 up, or null.")

    def _check_fields_together(self) -> None:
        for name, pool in (
            ("people", "names_in_vocabulary"),
            ("variables", "variables_in_vocabulary"),
            ("objects", "objects_in_vocabulary"),
        ):
            most, available = getattr(self, name)[1], getattr(self, pool)
            require(most <= available, f"data.{name}", f"reaches {most}, but data.{pool} is {available}.")
        require(
            self.depth[1] <= self.variables[1],
            "data.depth",
            f"reaches {self.depth[1]}, but data.variables allows at most {self.variables[1]} to ask about.",
        )
        context = self.people[0] + self.objects[0]
        # An alias is the one variable that needs no event of its own.
        events = max(1, self.variables[0] - self.aliases * self.people[0])
        require(
            context + events <= self.sentences[1],
            "data.sentences",
            f"allows at most {self.sentences[1]}, but data.people, data.objects and data.variables "
            f"need at least {context + events}.",
        )
        if self.depth_shares is not None:
            require(
                len(self.depth_shares) > self.depth[1] and sum(self.depth_shares[self.depths]) > 0,
                "data.depth_shares",
                f"needs a share for each depth from 0 to {self.depth[1]}, not all 0 within data.depth; "
                "null gives equal shares.",
            )

    def size_of(self, split: str) -> int:
        return {"train": self.train_size or 0, "validation": self.validation_size, "test": self.test_size}[
            split
        ]

    @property
    def depths(self) -> slice:
        return slice(self.depth[0], self.depth[1] + 1)

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(
            other=other_words(range(56) if self.paraphrases else [n for n in PLAIN.values() if n < 56]),
            people=WORDS[WordClass.PERSON][: self.names_in_vocabulary],
            variables=WORDS[WordClass.VARIABLE][: self.variables_in_vocabulary],
            objects=WORDS[WordClass.OBJECT][: self.objects_in_vocabulary if self.objects[1] else 0],
            rooms=WORDS[WordClass.ROOM][: self.rooms[1]],
        )


_RANGES = {
    "rooms": (2, len(WORDS[WordClass.ROOM])),
    "people": (1, len(WORDS[WordClass.PERSON])),
    "objects": (0, len(WORDS[WordClass.OBJECT])),
    "sentences": (2, MAX_SENTENCES),
    "variables": (0, MAX_VARIABLES),
    "depth": (0, MAX_VARIABLES),
}
_COUNTS = {
    "names_in_vocabulary": (1, len(WORDS[WordClass.PERSON])),
    "variables_in_vocabulary": (0, len(WORDS[WordClass.VARIABLE])),
    "objects_in_vocabulary": (0, len(WORDS[WordClass.OBJECT])),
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
)
_NUMBERS = dict.fromkeys(_CHANCES, (0, 1)) | {"variable_skew": (-10, 10)}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _check_range(name: str, value: Any, low: int, high: int, whole: bool) -> None:
    valid = (
        isinstance(value, tuple)
        and len(value) == 2
        and all(type(end) is int if whole else _is_number(end) for end in value)
        and low <= value[0] <= value[1] <= high
    )
    shown = list(value) if isinstance(value, tuple) else value
    require(valid, f"data.{name}", f"must be [lowest, highest] within {low} to {high}, not {shown!r}.")


def dataset_names() -> list[str]:
    return sorted(path.stem for path in (CONF / "data").glob("*.yaml"))


def load_spec(data: str, **overrides: Any) -> DatasetSpec:
    """A dataset under ``conf/data``, with any of its fields replaced."""
    if data not in dataset_names():
        raise unknown_choice("dataset", data, dataset_names())
    path = CONF / "data" / f"{data}.yaml"
    try:
        config = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise QraqError(f"{path}: {error}") from None
    return DatasetSpec.from_config(config | overrides)


def describe(spec: DatasetSpec) -> dict[str, Any]:
    """The dataset's name and any changed fields, so that a result is never filed under the name alone."""
    named = vars(load_spec(spec.name)) if spec.name in dataset_names() else vars(spec)
    changed = {
        name: value for name, value in vars(spec).items() if value != named[name] and name != "train_size"
    }
    return {"data": spec.name, "data_overrides": changed}
