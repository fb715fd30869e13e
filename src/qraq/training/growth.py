"""Training on easier stories first. Validation and testing always use the dataset's own."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, cast

from qraq.errors import QraqError, require
from qraq.simulator.spec import DatasetSpec

Growth = float | Sequence[Mapping[str, Any]]
_SIZES = (0.2, 0.4, 0.6, 0.8)  # of the stories in each stage, against the dataset's own


class Stage(NamedTuple):
    until: float  # the share of the run at which it ends
    spec: DatasetSpec


def _is_share(value: Any, least: float = 0) -> bool:
    return type(value) in (int, float) and least <= value <= 1


def stages_of(growth: Growth, spec: DatasetSpec) -> list[Stage]:
    """``growth`` is the share of the run to spend in four stages of growing size, or a list of stages."""
    if not isinstance(growth, list | tuple):
        require(_is_share(growth), "growth", "must be from 0 to 1, or a list of stages.")
        step = cast(float, growth) / len(_SIZES)
        return [Stage(step * count, spec.shrunk(size)) for count, size in enumerate(_SIZES, 1) if step]
    stages: list[Stage] = []
    for number, stage in enumerate(growth, 1):
        place = f"growth: stage {number}"
        valid = isinstance(stage, Mapping) and _is_share(
            stage.get("until"), stages[-1].until if stages else 0
        )
        require(valid, place, "needs an `until` from the last stage's to 1.")
        fields = asdict(spec) | dict(stage)
        until = fields.pop("until")
        try:
            stages.append(Stage(until, DatasetSpec.from_config(fields)))
        except QraqError as error:
            raise QraqError(f"{place}: {error}") from None
        require(stages[-1].spec.vocabulary == spec.vocabulary, place, "must keep the dataset's words.")
    return stages
