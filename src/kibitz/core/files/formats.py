"""The JSON files that Kibitz stores. Each says its format and version."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from kibitz.core.errors import KibitzError, StorageError, quote
from kibitz.core.files.storage import replacing, write_text
from kibitz.core.files.strict_json import parse_object
from kibitz.core.text import decode, read_bytes, whole_number

Fields = dict[str, Any]

LOCK_PATIENCE = 10  # seconds; the lock is held only for a rename

# What to say of one of our own files when it is given to the wrong command.
OTHER_FILES = {
    "kibitz-game": "a saved game, for `kibitz review` or `kibitz play … --resume`",
    "kibitz-arena": "an arena's results, for `kibitz arena … --results`",
    "kibitz-progress": "a player's progress, for `kibitz progress`",
    "kibitz-table": "a solved table, which `kibitz GAME tables list` shows",
    "kibitz-shed-network": "a Shed network, for `kibitz shed grade --weights`",
    "kibitz-rummikub-assist": "a saved assist game, for `kibitz review` or `assist --resume`",
    "kibitz-rummikub-match": "a match of rounds, for `kibitz review` or `kibitz play … --resume`",
    "kibitz-rummikub-rounds": "the app's score pad, for the saved game of the same name",
    "kibitz-rummikub-study": "a study's checkpoint, for `kibitz rummikub study --checkpoint`",
}
OTHER_STARTS = {  # those that are no single JSON object, by their first bytes
    b'{"format": "kibitz-arena"': OTHER_FILES["kibitz-arena"],
    b"\x93NUMPY": "a NumPy array, such as the weights that `kibitz ludo train` writes",
    b"PK\x03\x04": "an archive, such as the arrays that `kibitz shed tables export` writes",
    b"\x28\xb5\x2f\xfd": "compressed, as a part of a solved table is",
}


@dataclass(frozen=True)
class Format:
    name: str
    version: int
    noun: str  # what a person calls such a file
    migrations: Sequence[Callable[[Fields], Fields]] = ()  # from version 1 to 2, 2 to 3, …

    def wrap(self, fields: Mapping[str, Any]) -> Fields:
        return {"format": self.name, "version": self.version, **fields}

    def unwrap(self, stored: Mapping[str, Any]) -> Fields:
        """The fields that `wrap` was given, as this version has them."""
        fields = dict(stored)
        if (name := str(fields.pop("format", None))) != self.name:
            if name in OTHER_FILES:
                raise KibitzError(f"this is not {self.noun} but {OTHER_FILES[name]}")
            if fields.keys() >= {"cards", "beats"}:
                raise KibitzError(f"this is not {self.noun} but a deck, for `kibitz shed solve`")
            raise KibitzError(f'this is not {self.noun}: it lacks "format": "{self.name}"')
        version = whole_number(str(fields.pop("version", "")), f"the version of {self.noun}")
        if not 1 <= version <= self.version:
            raise KibitzError(
                f"this is {self.noun} in format version {version}, and this Kibitz reads "
                f"version {self.version}; upgrade Kibitz"
            )
        for migrate in self.migrations[version - 1 :]:
            fields = migrate(fields)
        return fields


def save_json(path: str | PathLike[str], stored: Mapping[str, Any]) -> None:
    """Write the file whole, or leave it as it was."""
    write_text(Path(path), json.dumps(stored, separators=(",", ":")) + "\n")


def load_json(path: str | PathLike[str]) -> Fields:
    name = quote(str(path))
    if os.path.isfile(Path(path, "table.json")):  # noqa: PTH113
        raise KibitzError(f"{name} is {OTHER_FILES['kibitz-table']}")
    content = read_bytes(path)
    for start, what in OTHER_STARTS.items():
        if content.startswith(start):
            raise KibitzError(f"{name} is {what}")
    return parse_object(decode(content, name), name)


class ConflictError(StorageError):
    """Another program has saved in the same file."""


class WatchedFile:
    """A game's file. It is saved again and again, but never over what another program wrote.

    It holds the seed or a rack, so other users cannot read it. Make this object before reading
    the file, so that a save by another program in between is noticed.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known = self._content()

    def changed(self) -> bool:
        """Whether it holds something else than at the start, or than we last saved."""
        return self._content() not in (None, self._known)

    def save(self, stored: Mapping[str, Any]) -> None:
        content = (json.dumps(stored, indent=1) + "\n").encode()
        with replacing(self.path, private=True, guard=self._unchanged(content)) as file:
            file.write(content)
        self._known = content

    @contextmanager
    def _unchanged(self, new: bytes) -> Iterator[None]:
        """All who save in a folder take its lock, so none comes between our look and our rename."""
        from filelock import FileLock

        user = 0 if sys.platform == "win32" else os.getuid()  # a folder such as /tmp has many
        lock = FileLock(self.path.resolve().with_name(f".kibitz-{user}.lock"), mode=0o600)
        with lock.acquire(LOCK_PATIENCE, poll_interval=0.002):
            # A terminal and a server may both play a bot's move, which is the same move.
            if self._content() not in (None, self._known, new):
                raise ConflictError(f"another program has saved in {self.path}")
            yield

    def _content(self) -> bytes | None:
        return read_bytes(self.path) if os.path.isfile(self.path) else None  # noqa: PTH113
