"""The base of our callbacks."""

from typing import Any, ClassVar

import pytorch_lightning as pl


class Remembering(pl.Callback):
    """A callback whose ``remembered`` attributes come back when a run resumes. They must be plain data."""

    remembered: ClassVar[tuple[str, ...]] = ()

    def state_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.remembered}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        vars(self).update(state_dict)
