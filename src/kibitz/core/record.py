"""A saved game: enough to replay it exactly."""

import json
from os import PathLike
from pathlib import Path
from typing import Any, Self

from kibitz.core.errors import KibitzError, StorageError, quote
from kibitz.core.model import Integer, Model
from kibitz.core.storage import write_text
from kibitz.core.text import parse_object, read_text, whole_number

FORMAT = "kibitz-game"
VERSION = 1


class Record(Model):
    """The rules, the seed that decides all chance, and the moves in the game's notation."""

    game: str
    rules: str
    players: tuple[str, ...]  # who sat in each seat: a bot's spec or a person's name
    seed: Integer
    setup: str = ""
    moves: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "version": VERSION, **self.model_dump(mode="json")}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        fields = dict(fields)
        if fields.pop("format", None) != FORMAT:
            raise KibitzError(f'this is not a saved game: it lacks "format": "{FORMAT}"')
        version = whole_number(str(fields.pop("version", "")), "a saved game's version")
        if version != VERSION:
            raise StorageError(
                f"this game is saved in format version {version}, and this Kibitz reads "
                f"version {VERSION}; upgrade Kibitz"
            )
        return cls.read(fields)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file whole, or leave it as it was."""
        write_text(Path(path), json.dumps(self.to_json(), indent=1) + "\n")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls.from_json(parse_object(read_text(path), quote(str(path))))
