"""The study's raw measurements, which a checkpoint file keeps between runs."""

from pathlib import Path
from typing import Self

from pydantic import Field

from kibitz.core.errors import KibitzError, quote
from kibitz.core.files.formats import Format, load_json, save_json
from kibitz.core.schema import Integer, Schema
from kibitz.rummikub.research.searches import Limits, Sample

FORMAT = Format("kibitz-rummikub-study", 1, "a study's checkpoint")


class Measurements(Schema):
    """Each list has an entry for every task done so far, in the order of their seeds."""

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
        saved = cls.read(FORMAT.unwrap(load_json(path)))
        if (saved.seed, saved.limits) != (seed, limits):
            raise KibitzError(
                f"{quote(str(path))} is a study with seed {saved.seed} and {saved.limits}; "
                "use those, or another file"
            )
        return saved

    def save(self, path: Path) -> None:
        save_json(path, FORMAT.wrap(vars(self)))
