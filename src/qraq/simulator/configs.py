"""Reading the files under ``conf/data`` as Hydra composes them, without the wait for Hydra to start."""

from typing import Any, cast

import yaml
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from qraq.errors import QraqError, require, unknown_choice
from qraq.paths import CONF

DATASETS = CONF / "data"


def dataset_names() -> list[str]:
    return sorted(path.stem for path in DATASETS.glob("*.yaml"))


def read_config(data: str) -> dict[str, Any]:
    """A dataset's fields, over those of the datasets in its ``defaults`` list."""
    try:
        config = OmegaConf.create({"data": _composed(data, ())})
        return cast(dict[str, Any], OmegaConf.to_container(config.data, resolve=True))
    except OmegaConfBaseException as error:
        raise QraqError(f"{DATASETS / data}.yaml: {str(error).splitlines()[0]}") from None


def _composed(data: str, heirs: tuple[str, ...]) -> DictConfig:
    if data not in dataset_names():
        raise unknown_choice("dataset", data, dataset_names())
    path = DATASETS / f"{data}.yaml"
    require(data not in heirs, str(path), "its defaults lead back to it.")
    try:
        own = OmegaConf.load(path)
    except (yaml.YAMLError, UnicodeDecodeError, OSError) as error:
        raise QraqError(f"{path}: {error}") from None
    if not isinstance(own, DictConfig):
        raise QraqError(f"{path}: must hold fields, such as people: [2, 5].")
    parents = own.pop("defaults", [])
    valid = not isinstance(parents, str | int | None) and all(isinstance(parent, str) for parent in parents)
    require(valid, str(path), "defaults must be a list of datasets, such as [loc].")
    layers = [
        own if name == "_self_" else _composed(name.removesuffix(".yaml"), (*heirs, data))
        for name in dict.fromkeys([*parents, "_self_"])
    ]
    return cast(DictConfig, OmegaConf.merge(*layers))
