"""The database beside the app's saved games: each match's hosting, and what the list shows of it.

The saved games stay ordinary files, and only they hold moves. If the database is lost, every
game is listed again as the owner's, and guests need new invitations.
"""

import json
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from kibitz.core.errors import StorageError
from kibitz.web.matches.hosted import Hosted, SummaryJson
from kibitz.web.matches.hosting import Hosting
from kibitz.web.visitors import Visitor

VERSION = 1
TABLES = f"""
CREATE TABLE IF NOT EXISTS matches (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL DEFAULT '',
    time REAL NOT NULL,                 -- of the last change
    updated INTEGER NOT NULL DEFAULT 0, -- how many changes there have been
    stamp INTEGER NOT NULL,             -- the file's time, in nanoseconds, when last seen
    awaits INTEGER NOT NULL DEFAULT 0,  -- whether a bot is to move, or a clock is running
    summary TEXT,                       -- null until the file has been read
    hosting TEXT NOT NULL DEFAULT '{{}}'
);
CREATE INDEX IF NOT EXISTS by_owner ON matches (owner, time);
CREATE TABLE IF NOT EXISTS passes (
    digest TEXT NOT NULL,
    match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    PRIMARY KEY (digest, match)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_match ON passes (match);
CREATE TABLE IF NOT EXISTS renamed (old TEXT PRIMARY KEY, new TEXT NOT NULL);
PRAGMA user_version = {VERSION};
"""
# The first half is read from `by_owner` alone, so a page costs little however many games there are.
THEIRS = """
SELECT {0} FROM matches WHERE owner = :account
UNION ALL
SELECT {0} FROM passes JOIN matches ON id = match WHERE digest = :id AND owner IS NOT :account
"""
ENTRY = "id, time, updated, stamp, summary, hosting"
HOSTING = TypeAdapter(Hosting)


class Entry(NamedTuple):
    id: str
    time: float
    updated: int
    stamp: int
    summary: SummaryJson | None
    hosting: Hosting


class Index:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._reading, self._writing = threading.Lock(), threading.Lock()

    def entry(self, key: str) -> Entry | None:
        rows = self._read(f"SELECT {ENTRY} FROM matches WHERE id = ?", [key])
        return _entry(rows[0]) if rows else None

    def updated(self, key: str) -> int | None:
        rows = self._read("SELECT updated FROM matches WHERE id = ?", [key])
        return rows[0][0] if rows else None

    def updates(self, keys: list[str]) -> dict[str, int]:
        query = "SELECT id, updated FROM matches WHERE id IN (SELECT value FROM json_each(?))"
        return dict(self._read(query, [json.dumps(keys)]))

    def page(self, visitor: Visitor, limit: int, offset: int) -> tuple[list[Entry], int]:
        """Some of the matches that somebody owns or is in, newest first; and how many there are."""
        account = None if visitor.role == "guest" else visitor.account
        asked = {"account": account, "id": visitor.id, "limit": limit, "offset": offset}
        rows = f"{THEIRS.format('matches.rowid AS row, time AS at')} ORDER BY at DESC"
        page = f"({rows} LIMIT :limit OFFSET :offset)"
        latest = f"SELECT {ENTRY} FROM {page} JOIN matches ON matches.rowid = row ORDER BY at DESC"
        counts = self._read(THEIRS.format("count(*)"), asked)
        return list(map(_entry, self._read(latest, asked))), sum(count for (count,) in counts)

    def count_owned(self, account: str) -> int:
        return int(self._read("SELECT count(*) FROM matches WHERE owner = ?", [account])[0][0])

    def passed_by(self, digest: str) -> list[str]:
        """The matches that a cookie, a key or a code leads to."""
        return [key for (key,) in self._read("SELECT match FROM passes WHERE digest = ?", [digest])]

    def awaiting(self) -> list[str]:
        return [key for (key,) in self._read("SELECT id FROM matches WHERE awaits")]

    def idle_since(self, since: float) -> list[str]:
        """Only visitors' matches: the owner's never expire."""
        rows = self._read("SELECT id FROM matches WHERE owner > '' AND time < ?", [since])
        return [key for (key,) in rows]

    def unread(self) -> list[str]:
        """The matches that have no summary yet, oldest first."""
        rows = self._read("SELECT id FROM matches WHERE summary IS NULL ORDER BY time")
        return [key for (key,) in rows]

    def stamps(self) -> dict[str, int]:
        return dict(self._read("SELECT id, stamp FROM matches"))

    def new_name(self, old: str) -> str | None:
        rows = self._read("SELECT new FROM renamed WHERE old = ?", [old])
        return rows[0][0] if rows else None

    def add(self, new: Hosted) -> None:
        """Its file is written next. Until `save` gives it a stamp, nobody looks for that."""
        with self._transaction() as database:
            row = "INSERT INTO matches (id, owner, time, stamp) VALUES (?, ?, ?, 0)"
            database.execute(row, [new.id, new.hosting.owner, time.time()])
            _set_hosting(database, new)

    def save(self, before: Hosted, now: Hosted, stamp: int) -> bool:
        """False if the hosting was to change, but another server has changed it first."""
        with self._transaction() as database:
            updated = now.updated
            if now.hosting != before.hosting:
                asked = "SELECT hosting, updated FROM matches WHERE id = ?"
                stored = database.execute(asked, [now.id]).fetchone()
                if not stored or _hosting(stored[0]) != before.hosting:
                    return False
                _set_hosting(database, now)
                updated = max(updated, stored[1] + 1)
            database.execute(
                "UPDATE matches SET time = ?, updated = max(updated, ?), stamp = ?, awaits = ?, "
                "summary = ? WHERE id = ?",
                [time.time(), updated, stamp, bool(now.awaits), json.dumps(now.summary), now.id],
            )
        return True

    def note_files(self, changes: Iterable[tuple[str, int | None, int]]) -> None:
        """Take in what other programs wrote: each file's id, its known stamp and its new one."""
        with self._transaction() as database:
            database.executemany(
                "INSERT INTO matches (id, time, stamp) VALUES (:id, :new / 1e9, :new) "
                "ON CONFLICT (id) DO UPDATE SET time = max(time, :new / 1e9), stamp = :new, "
                "updated = updated + 1, summary = NULL WHERE stamp = :old",
                ({"id": key, "old": old, "new": new} for key, old, new in changes),
            )

    def note_summary(self, entry: Entry, summary: SummaryJson) -> None:
        with self._transaction() as database:
            change = "UPDATE matches SET summary = ? WHERE id = ? AND stamp = ?"
            database.execute(change, [json.dumps(summary), entry.id, entry.stamp])

    def rename(self, names: Iterable[tuple[str, str]]) -> None:
        with self._transaction() as database:
            database.executemany("REPLACE INTO renamed VALUES (?, ?)", names)

    def remove(self, keys: Iterable[str]) -> None:
        with self._transaction() as database:
            database.executemany("DELETE FROM matches WHERE id = ?", ([key] for key in keys))

    def _read(self, query: str, values: Any = ()) -> list[Any]:
        """By a connection of its own, which never waits for a writer."""
        with self._reading, self._reporting():
            return self._reader.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._writing, self._reporting(), self._writer as database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StorageError(f"cannot use {self.path}: {error}") from None

    @cached_property
    def _reader(self) -> sqlite3.Connection:
        return self._connect()

    @cached_property
    def _writer(self) -> sqlite3.Connection:
        return self._connect()

    def _connect(self) -> sqlite3.Connection:
        address = self.path.absolute().as_uri()
        if not self.path.exists():
            try:
                self.path.touch(0o600)
            except OSError:  # the games in a folder that cannot be written can still be shown
                address = f"file:/{id(self)}?vfs=memdb"
        database = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON"
        )
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise StorageError(f"{self.path} was written by a newer Kibitz; upgrade")
        if not version:
            database.executescript(TABLES)
        return database


def _entry(row: Any) -> Entry:
    return Entry._make([*row[:4], row[4] and json.loads(row[4]), _hosting(row[5])])


def _set_hosting(database: sqlite3.Connection, now: Hosted) -> None:
    stored = json.dumps(HOSTING.dump_python(now.hosting))
    database.execute("UPDATE matches SET hosting = ? WHERE id = ?", [stored, now.id])
    database.execute("DELETE FROM passes WHERE match = ?", [now.id])
    passes = [(digest, now.id) for digest in now.hosting.passes]
    database.executemany("INSERT INTO passes VALUES (?, ?)", passes)


def _hosting(stored: str) -> Hosting:
    return HOSTING.validate_python(json.loads(stored))
