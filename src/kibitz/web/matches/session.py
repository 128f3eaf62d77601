"""One match in memory: how it changes, and who hears of that."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from fastapi import HTTPException

from kibitz.core.errors import StorageError
from kibitz.core.files.formats import ConflictError, WatchedFile
from kibitz.web.matches import files
from kibitz.web.matches.dealer import Dealer
from kibitz.web.matches.hosted import Hosted
from kibitz.web.matches.index import Index
from kibitz.web.visitors import Visitor

NO_SUCH_GAME = "there is no such game"


class Listener(Protocol):
    """An open stream of events."""

    visitor: Visitor

    def hear(self) -> None:
        """The match has changed."""

    def close(self, reason: str | None) -> None:
        """With a reason, for good."""


class Session:
    now: Hosted

    def __init__(self, path: Path, index: Index, new: Hosted | None = None) -> None:
        """The match in a file, or a `new` one to keep there."""
        self.path, self.dealer = path, Dealer(self)
        self.listeners: frozenset[Listener] = frozenset()
        self._index, self.lock = index, threading.RLock()
        self._seen: object = None
        if new is None:
            self._load()
            return
        # The entry comes first, or a kill in between would leave a visitor's game to the owner.
        self._file, self.now = WatchedFile(path), new
        index.add(new)
        try:
            self._file.save(new.to_json())
        except StorageError:
            index.remove([new.id])
            raise
        index.save(new, new, files.stamp(path) or 0)

    def refresh(self) -> None:
        """Take up what a terminal or another server has done, and let the dealer go on from it."""
        with self.lock:
            if not self.path.exists():
                self.close("this game was deleted")
                raise HTTPException(404, NO_SUCH_GAME)
            if self._file.changed() or (self._index.updated(self.now.id) or 0) > self.now.updated:
                self._load()
                self.announce()
            self.dealer.wake(self.now)

    def look(self, updated: int) -> None:
        """`refresh`, if the file's time or the index's count of changes suggests a need."""
        if (seen := (files.stamp(self.path), updated)) != self._seen:
            self._seen = seen
            self.refresh()

    def change(self, step: Callable[[Hosted], Hosted]) -> Hosted:
        """Save what `step` makes of the match, and tell everybody. It runs under the lock."""
        with self.lock:
            self.refresh()
            before = self.now
            if (after := step(before)) is before:
                return before
            after = replace(after, updated=before.updated + 1)
            if after.match is not before.match:
                try:
                    self._file.save(after.to_json())
                except ConflictError:
                    self.refresh()
                    raise
            self._commit(before, after)
            return after

    def announce(self) -> None:
        with self.lock:
            self.dealer.wake(self.now)
            for listener in self.listeners:
                listener.hear()

    def listen(self, listener: Listener, listening: bool = True) -> None:
        """The others are told only if that changes who is present."""
        with self.lock:
            present = self.present()
            self.listeners = self.listeners - {listener} | ({listener} if listening else set())
            if self.present() != present and self.now.hosting.guests:
                self.announce()
            elif listening:
                listener.hear()

    def present(self) -> set[int]:
        """The seats whose players have the game open."""
        standings = (self.now.standing(listener.visitor) for listener in self.listeners)
        return {seat for standing in standings if standing for seat in standing.seats}

    def close(self, reason: str | None = None) -> None:
        listeners, self.listeners = self.listeners, frozenset()
        self.dealer.stop()
        for listener in listeners:
            listener.close(reason)

    def _commit(self, before: Hosted, after: Hosted) -> None:
        try:
            if not self._index.save(before, after, files.stamp(self.path) or 0):
                raise ConflictError("another server has changed this match")
            self.now = after
        except StorageError:
            self._load()  # the file may have changed all the same
            raise
        finally:
            self.announce()

    def _load(self) -> None:
        key, file = self.path.stem, WatchedFile(self.path)
        stamp, entry = files.stamp(self.path) or 0, self._index.entry(key)
        now = files.read(self.path)
        if not entry or entry.stamp != stamp:
            with suppress(StorageError):  # a full disk must not keep a game from being shown
                self._index.note_files([(key, entry.stamp if entry else None, stamp)])
                entry = self._index.entry(key)
        if entry:
            now = replace(now, hosting=entry.hosting, updated=entry.updated)
        self._file, self.now = file, now
