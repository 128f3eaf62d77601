"""All the app's matches: each a saved game under `KIBITZ_HOME`, and an entry in the index."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache
from fastapi import HTTPException

from kibitz.core.errors import KibitzError
from kibitz.core.files.storage import private_folder, reporting
from kibitz.web.lanes import Lane
from kibitz.web.limits import IDLE_DAYS
from kibitz.web.matches import files
from kibitz.web.matches.hosted import Hosted, SummaryJson
from kibitz.web.matches.index import Entry, Index
from kibitz.web.matches.session import NO_SUCH_GAME, Session
from kibitz.web.visitors import remove_idle_files

MOST_IN_MEMORY = 100  # matches, besides those that are open in a browser or awaiting a bot
MOST_REVIEWS = 100
LOOK_INTERVAL = 0.5  # seconds between looks for what terminals and other servers have done
QUICK_STOCKTAKING = 2000  # files; a larger folder is gone through in the background
IDLE_AFTER = 2  # seconds without a request
STOCKTAKING_INTERVAL, EXPIRY_INTERVAL = 30, 3600  # seconds


class Store:
    def __init__(self) -> None:
        self._reviews: LRUCache[object, Mapping[str, Any]] = LRUCache(MOST_REVIEWS)
        self._sessions: WeakValueDictionary[str, Session] = WeakValueDictionary()
        self._loading: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._recent: LRUCache[str, Session] = LRUCache(MOST_IN_MEMORY)
        self._lock, self._stocktaking = threading.Lock(), threading.Lock()
        self._loads = Lane(width=4, head_start=0.2)  # replays only slow each other
        self._stopped = threading.Event()
        self._size: int | None = None  # of the folder, at the last stocktaking
        self._unread: list[str] = []
        self._stock_taken = self._expired = self._used = float("-inf")

    @cached_property
    def folder(self) -> Path:
        return private_folder("games", "app")

    @cached_property
    def index(self) -> Index:
        return Index(self.folder.with_suffix(".sqlite"))

    def add(self, new: Hosted) -> Session:
        (session := self._keep(Session(self._path(new.id), self.index, new))).announce()
        return session

    def get(self, key: str) -> Session:
        self._used = time.monotonic()
        with self._lock:
            loading = self._loading.setdefault(key, threading.Lock())
        with loading:  # after a restart, all of a game's browsers ask at once
            if not (session := self._sessions.get(key)):
                if not files.ID.fullmatch(key) or not self._path(key).exists():
                    raise HTTPException(404, NO_SUCH_GAME)
                with self._loads.turn():
                    session = Session(self._path(key), self.index)
            session = self._keep(session)
        session.refresh()
        return session

    def current_name(self, name: str) -> str:
        """A round that Kibitz 0.1 kept as a game of its own has become a round of its match."""
        if self._size is None:
            self._take_stock(once=True)
        return self.index.new_name(name) or name

    def remove(self, key: str) -> None:
        with self._lock:
            self._recent.pop(key, None)
            session = self._sessions.pop(key, None)
        path = self._path(key)
        # A bot's move that was being saved would bring the file back.
        with session.lock if session else nullcontext(), reporting("remove", path):
            for each in path, path.with_suffix(".lock"):  # Kibitz 0.1 had a lock for each game
                each.unlink(missing_ok=True)
        self.index.remove([key])
        if session:
            session.close("this game was deleted")

    def summary(self, entry: Entry) -> SummaryJson | None:
        """It is worked out once for each version of a file. None if the file has gone."""
        if (stamp := files.stamp(path := self._path(entry.id))) is None:
            if entry.time < time.time() - 60:  # a newer match may be about to get its file
                self.index.remove([entry.id])
            return None
        if entry.summary and stamp == entry.stamp:
            return entry.summary
        summary = files.read(path).summary
        with suppress(KibitzError):  # the disk may be full
            self.index.note_summary(entry, summary)
        return summary

    def known_review(self, key: object) -> Mapping[str, Any] | None:
        with self._lock:
            return self._reviews.get(key)

    def review(self, key: object, work: Callable[[], Mapping[str, Any]]) -> Mapping[str, Any]:
        """Another browser's request may have been answered while this one waited its turn."""
        review = self.known_review(key) or work()
        with self._lock:
            self._reviews[key] = review
        return review

    def take_stock(self) -> None:
        """See that the list holds the files that other programs have written."""
        self._used = time.monotonic()
        if self._size is None or self._size <= QUICK_STOCKTAKING:
            self._take_stock()
        elif time.monotonic() > self._stock_taken + STOCKTAKING_INTERVAL:
            self._stock_taken = time.monotonic()
            threading.Thread(target=self._take_stock, daemon=True).start()

    @contextmanager
    def running(self) -> Iterator[None]:
        """While a server runs: go on with the games in play, and follow other programs."""
        threading.Thread(target=self._keep_house, daemon=True).start()
        try:
            yield
        finally:
            self.stop()

    def stop(self) -> None:
        """End the streams, which a server would otherwise wait for."""
        self._stopped.set()
        for reference in self._sessions.valuerefs():
            if session := reference():
                session.close()

    def expire(self) -> None:
        """Delete the visitors' games that have been idle for too long."""
        since = time.time() - IDLE_DAYS * 86_400
        for key in self.index.idle_since(since):
            self.remove(key)
        remove_idle_files(since)

    def _keep_house(self) -> None:
        with _logging_trouble():
            for key in self.index.awaiting() if self.index.path.exists() else ():
                with suppress(HTTPException, KibitzError):
                    self.get(key)
            self.take_stock()
        while not self._stopped.wait(LOOK_INTERVAL):
            with self._lock:
                watched = [each for each in self._sessions.values() if each.listeners]
            with _logging_trouble():
                self._look_at(watched)
            if not watched and time.monotonic() > self._used + IDLE_AFTER:
                self._read_ahead()
            if time.monotonic() > self._expired + EXPIRY_INTERVAL:
                self._expired = time.monotonic()
                with _logging_trouble():
                    self.expire()

    def _look_at(self, watched: list[Session]) -> None:
        updates = self.index.updates([each.now.id for each in watched]) if watched else {}
        for session in watched:
            with suppress(HTTPException, KibitzError):
                session.look(updates.get(session.now.id, 0))

    def _read_ahead(self) -> None:
        """Summarise games that came from elsewhere, so that their pages of the list are quick."""
        unread, until = self._unread, time.monotonic() + LOOK_INTERVAL / 2
        while unread and time.monotonic() < until:
            with suppress(KibitzError):
                if entry := self.index.entry(unread.pop()):
                    self.summary(entry)

    def _take_stock(self, once: bool = False) -> None:
        with self._stocktaking:
            if once and self._size is not None:
                return
            self._size = files.take_stock(self.folder, self.index)
            self._stock_taken, self._unread = time.monotonic(), self.index.unread()

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.json"

    def _keep(self, session: Session) -> Session:
        with self._lock:
            kept = self._recent[session.now.id] = self._sessions.setdefault(session.now.id, session)
        return kept


@contextmanager
def _logging_trouble() -> Iterator[None]:
    """The app still solves when it cannot keep games."""
    try:
        yield
    except KibitzError as error:
        logging.warning(error)
