"""A saved game: enough to replay it exactly."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

from kibitz.core.errors import KibitzError
from kibitz.core.files.formats import Format, load_json
from kibitz.core.files.storage import write_text
from kibitz.core.schema import Integer, Schema

FORMAT = Format("kibitz-game", 1, "a saved game")


class Record(Schema):
    """The rules, the seed that decides all chance, and the moves in the game's notation."""

    game: str
    rules: str
    players: tuple[str, ...]  # who sat in each seat: a bot's spec or a person's name
    seed: Integer
    setup: str = ""
    moves: tuple[str, ...] = ()
    ended: bool = False  # given up before its end, and not to be played on

    def to_json(self) -> dict[str, Any]:
        return FORMAT.wrap(self.model_dump(mode="json", exclude=None if self.ended else {"ended"}))

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        known = FORMAT.unwrap(fields)
        try:
            return cls.read(known)
        except KibitzError as error:
            raise KibitzError(f"in the saved game, {error}") from None

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file whole, or leave it as it was. Other users cannot read it."""
        write_text(Path(path), json.dumps(self.to_json(), indent=1) + "\n", private=True)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a file, which `kibitz.replay` then plays."""
        return cls.from_json(load_json(path))
