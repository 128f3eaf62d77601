"""Stored tables: long solves kept under `KIBITZ_HOME`, safe from crashes and from each other.

store     one game's tables, each under a **key** such as a deck or a set of rules
table     a folder: named parts, and a manifest that lists them with some facts
draft     a table being built; its last checkpoint is a manifest not yet marked finished

Only the manifest is ever replaced, and atomically, so a table is always in a saved state.

    with store.building(key) as draft:          # waits for any other builder
        if not draft.finished:
            for stage in range(draft.facts.get("done", 0), stages):
                draft.write(f"stage-{stage}", solve(stage))
                draft.checkpoint({"done": stage + 1})
            draft.finish({"error": 1e-9})
"""

import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import StorageError
from kibitz.core.files.block_file import Label, Part, damaged, write_part
from kibitz.core.files.storage import home, reporting, write_text
from kibitz.core.runtime import progress

FORMAT = "kibitz-table"
VERSION = 1
MANIFEST = "table.json"


class StoredTable:
    """A table's facts, and its parts by name."""

    def __init__(self, folder: Path, manifest: Mapping[str, Any]) -> None:
        self.folder = folder
        self.key: str = manifest["key"]
        self.finished: bool = manifest["finished"]
        self.facts: dict[str, Any] = manifest["facts"]
        self.parts = {name: Part(folder, Label(**at)) for name, at in manifest["parts"].items()}
        for part in self.parts.values():
            part.check_size()

    def check(self) -> None:
        """Read every block against its checksum."""
        with progress.task("Checking checksums", sum(map(len, self.parts.values()))) as advance:
            for part in self.parts.values():
                for block in part.blocks():
                    advance(len(block))


class Draft(StoredTable):
    """What is written or dropped counts from the next `checkpoint` or `finish`, all at once."""

    def __init__(self, folder: Path, manifest: Mapping[str, Any], layout: int) -> None:
        super().__init__(folder, manifest)
        self._manifest, self._layout = manifest, layout

    def write(
        self, name: str, values: NDArray[Any] | Iterable[NDArray[Any]], compress: bool = True
    ) -> None:
        """Add or replace a part: an array, or arrays of one type to be joined."""
        path = self.folder / f"{_slug(name)}.{secrets.token_hex(4)}.part"
        chunks = [values] if isinstance(values, np.ndarray) else values
        self.parts[name] = Part(self.folder, write_part(path, chunks, compress))

    def drop(self, name: str) -> None:
        self.parts.pop(name, None)

    def checkpoint(self, facts: Mapping[str, Any], layout: int | None = None) -> None:
        """The `layout` is the store's oldest, unless another is given."""
        self._save(facts, layout or self._layout, finished=False)

    def finish(self, facts: Mapping[str, Any], layout: int | None = None) -> None:
        self._save(facts, layout or self._layout, finished=True)

    def _save(self, facts: Mapping[str, Any], layout: int, finished: bool) -> None:
        labels = {name: part.label._asdict() for name, part in self.parts.items()}
        changes = {"finished": finished, "facts": json.loads(json.dumps(facts)), "parts": labels}
        manifest = self._manifest = {**self._manifest, **changes, "layout": layout}
        sealed = {**manifest, "checksum": _checksum(manifest)}
        write_text(self.folder / MANIFEST, json.dumps(sealed, indent=1) + "\n")
        self.finished, self.facts = finished, dict(facts)
        self._clear_leftovers()

    def _clear_leftovers(self) -> None:
        kept = {MANIFEST, *(label["file"] for label in self._manifest["parts"].values())}
        with reporting("tidy", self.folder):
            for path in self.folder.iterdir():
                if path.name not in kept:
                    with suppress(PermissionError):  # Windows, while it is read; it goes next time
                        path.unlink()


class Entry(NamedTuple):
    """A line of a store's listing. A table that cannot be read has its folder's name as key."""

    key: str
    finished: bool
    size: int
    facts: dict[str, Any]
    problem: str | None


@dataclass(frozen=True)
class TableStore:
    game: str
    layout: int  # the first version of what this game puts in its parts
    newest_layout: int | None = None  # if there have been more

    @property
    def folder(self) -> Path:
        return home() / "tables" / self.game

    def open(self, key: str) -> StoredTable | None:
        """The finished table with this key, if there is one."""
        folder = self._folder_of(key)
        # Unlike `Path.is_dir`, this is false in a home that we may not even look into.
        manifest = self._manifest(folder) if os.path.isdir(folder) else None  # noqa: PTH112
        return StoredTable(folder, manifest) if manifest and manifest["finished"] else None

    @contextmanager
    def building(self, key: str) -> Iterator[Draft]:
        """The table as far as it has got, locked. Another process may just have finished it."""
        folder = self._folder_of(key)
        with self._locked(folder):
            with reporting("write", folder):
                folder.mkdir(exist_ok=True)
            empty = {"key": key, "finished": False, "facts": {}, "parts": {}}
            versions = {"format": FORMAT, "version": VERSION, "layout": self.layout}
            draft = Draft(folder, self._manifest(folder) or versions | empty, self.layout)
            try:
                yield draft
            finally:
                draft._clear_leftovers()
                if not (folder / MANIFEST).exists():
                    folder.rmdir()

    def entries(self) -> list[Entry]:
        """Every table here: finished, half built or damaged."""
        return [self._entry(path.parent) for path in sorted(self.folder.glob(f"*/{MANIFEST}"))]

    def remove(self, key: str) -> bool:
        """Delete a table, in whatever state. False if there was none."""
        names = {path.name: path for path in self.folder.glob("*/") if path.is_dir()}
        folder = names.get(self._folder_of(key).name) or names.get(key)
        if folder is None:
            return False
        with self._locked(folder), reporting("remove", folder):
            (folder / MANIFEST).unlink(missing_ok=True)  # first: what is left is then no table
            shutil.rmtree(folder)
        return True

    def _folder_of(self, key: str) -> Path:
        return self.folder / f"{_slug(key)}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"

    def _entry(self, folder: Path) -> Entry:
        key, size = folder.name, sum(path.stat().st_size for path in folder.glob("*.part"))
        try:
            manifest = self._manifest(folder)
            if manifest is None:
                raise damaged(folder, "it has just been removed")
            key = manifest["key"]
            table = StoredTable(folder, manifest)
        except StorageError as error:
            return Entry(key, False, size, {}, str(error))
        return Entry(key, table.finished, size, table.facts, None)

    def _manifest(self, folder: Path) -> dict[str, Any] | None:
        path = folder / MANIFEST
        with reporting("read", path):
            try:
                manifest: dict[str, Any] = json.loads(path.read_bytes())
                intact = manifest.pop("checksum") == _checksum(manifest)
            except (FileNotFoundError, NotADirectoryError):
                return None
            except (ValueError, KeyError, TypeError, AttributeError):
                intact = False
        if not intact:
            raise damaged(path, "its checksum fails")
        layouts = range(self.layout, (self.newest_layout or self.layout) + 1)
        if manifest["version"] != VERSION or manifest["layout"] not in layouts:
            raise StorageError(f"{folder} was written by a newer Kibitz; upgrade, or remove it")
        if self._folder_of(manifest["key"]) != folder:
            raise damaged(path, "it belongs to another table")
        return manifest

    @contextmanager
    def _locked(self, folder: Path) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(folder.with_name(f"{folder.name}.lock"))
        with reporting("write", self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                with progress.task("Waiting for another process to finish this table") as advance:
                    while not lock.is_locked:
                        try:
                            lock.acquire(timeout=0.2)
                        except Timeout:
                            advance(0)
        try:
            yield
        finally:
            lock.release()


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9+=-]+", "_", text.lower())[:48]


def _checksum(manifest: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()
