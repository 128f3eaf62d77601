"""The study's raw measurements, which a checkpoint file keeps between runs."""

import json
from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from kibitz.core.errors import KibitzError, quote
from kibitz.core.model import Integer, Model
from kibitz.core.storage import write_text
from kibitz.core.text import parse_object, read_text
from kibitz.rummikub.study.searches import Limits, Sample


class Measurements(Model):
    """Each list has an entry for every task done so far, in the order of their seeds."""

    format: Literal["kibitz-rummikub-study"] = "kibitz-rummikub-study"
    version: Literal[1] = 1
    seed: Integer
    limits: Limits
    searches: list[list[Sample]] = Field(default_factory=list)
    games: list[list[tuple[int, bool]]] = Field(default_factory=list)
    deals: list[list[float]] = Field(default_factory=list)

    @classmethod
    def resume(cls, path: Path | None, seed: int, limits: Limits) -> Self:
        """What a checkpoint holds; nothing, if there is none yet."""
        if path is None or not path.exists():
            return cls(seed=seed, limits=limits)
        saved = cls.read(parse_object(read_text(path), quote(str(path))))
        if (saved.seed, saved.limits) != (seed, limits):
            raise KibitzError(
                f"{quote(str(path))} is a study with seed {saved.seed} and {saved.limits}; "
                "use those, or another file"
            )
        return saved

    def save(self, path: Path) -> None:
        write_text(path, json.dumps(vars(self), separators=(",", ":")) + "\n")
