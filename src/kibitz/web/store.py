"""The app's matches, each kept as an ordinary saved game under `KIBITZ_HOME`."""

import hashlib
import re
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

from cachetools import LRUCache
from fastapi import Depends, HTTPException, Request

from kibitz.catalog import replay
from kibitz.core.errors import KibitzError
from kibitz.core.files.formats import ConflictError, WatchedFile
from kibitz.core.files.storage import private_folder, reporting
from kibitz.core.game import AnyBot
from kibitz.core.match import AnyMatch
from kibitz.core.record import Record
from kibitz.core.seats import is_person
from kibitz.web import games

MOST_IN_MEMORY = 100
ID = re.compile("[0-9a-f]{12}")
MOVED_ON = "the game has moved on elsewhere"
NO_SUCH_GAME = "there is no such game"


class Session:
    """One match in the app. `match` is replaced, never changed, so reading it needs no lock."""

    def __init__(self, file: WatchedFile, match: AnyMatch, ended: bool = False) -> None:
        self.path, self.match = file.path, match
        self.id = self.path.stem
        self.bots = [self._bot(seat) for seat in match.players]
        self.captions: dict[int, tuple[object, Any]] = {}  # by ply
        self.thinking = threading.Lock()  # two browsers need not both work out a bot's move
        self._file = file
        self._ended = ended
        self._lock = threading.Lock()

    @property
    def is_current(self) -> bool:
        """False once another server or a terminal has played on, or removed the game."""
        return self._lock.locked() or (self.path.exists() and not self._file.changed())

    @property
    def ended(self) -> bool:
        return self._ended or self.match.mover is None

    @property
    def has_secrets(self) -> bool:
        """Whether the seed, or a step back, would give away tiles or dice still to come."""
        return bool(self.match.game.facts.chance) and not self.ended

    def at(self, seen: str | None) -> AnyMatch:
        """The match, if it is still at the revision that the client has seen, or none is given."""
        match = self.match
        if seen is not None and seen != revision(match):
            raise HTTPException(409, MOVED_ON)
        return match

    @contextmanager
    def changing(self, seen: str) -> Iterator[AnyMatch]:
        """A copy to play on, saved when the block ends unless another change came first.

        `seen` is the client's revision. Nothing is locked meanwhile, so that a bot that is thinking
        does not hold up Undo.
        """
        before = self.at(seen)
        if self._ended:
            raise KibitzError("this game was ended")
        yield (match := before.until(len(before.moves)))
        with self._lock:
            if self.match is not before or self._ended:
                raise HTTPException(409, MOVED_ON)
            self._save(match, ended=False)

    def end(self) -> None:
        with self._lock:
            self._save(self.match, ended=self.match.mover is not None)

    def record(self) -> Record:
        return _record(self.match, self._ended)

    def _save(self, match: AnyMatch, ended: bool) -> None:
        if not self.path.exists():  # deleted while a bot was thinking
            raise HTTPException(404, NO_SUCH_GAME)
        try:
            self._file.save(_record(match, ended).to_json())
        except ConflictError:
            raise HTTPException(409, MOVED_ON) from None
        self.match, self._ended = match, ended

    def _bot(self, seat: str) -> AnyBot | None:
        """A loaded game may name a bot that is not built in. A person then takes its seat."""
        with suppress(KibitzError):
            return None if is_person(seat) else self.match.game.bot(seat)
        return None


def _record(match: AnyMatch, ended: bool) -> Record:
    return match.record().model_copy(update={"ended": True}) if ended else match.record()


def revision(match: AnyMatch) -> str:
    """Names a moment of a match. It depends on the moves alone, which are public."""
    return hashlib.sha256("\n".join(match.written).encode()).hexdigest()[:16]


def _replay(record: Record) -> AnyMatch:
    games.presenter(record.game)  # refuses a game that the app cannot show
    return replay(record)


class Store:
    def __init__(self) -> None:
        self._sessions: LRUCache[str, Session] = LRUCache(MOST_IN_MEMORY)
        self._lock = threading.Lock()

    @property
    def folder(self) -> Path:
        return private_folder("games", "app")

    def add(self, match: AnyMatch, ended: bool = False) -> Session:
        file = WatchedFile(self.folder / f"{secrets.token_hex(6)}.json")
        session = Session(file, match, ended)
        file.save(session.record().to_json())
        return self._keep(session)

    def load(self, record: Record) -> Session:
        """Add a game that was saved elsewhere."""
        return self.add(_replay(record), record.ended)

    def get(self, key: str, game: str | None = None) -> Session:
        """A match by its id; with `game`, only a match of that game."""
        with self._lock:
            session = self._sessions.get(key)
        if not session or not session.is_current:
            with self._lock:
                if self._sessions.get(key) is session:
                    self._sessions.pop(key, None)
            file = WatchedFile(self._path(key))
            record = Record.load(file.path)
            marked = file.path.with_suffix(".ended").exists()  # how Kibitz 0.1 ended a game
            session = Session(file, _replay(record), record.ended or marked)
        if game not in (None, session.match.game.name):
            raise HTTPException(404, f"there is no such game of {game}")
        return self._keep(session)

    def recent(self) -> list[tuple[str, float]]:
        """Each match's id and the time of its last move, newest first."""
        saved = []
        for path in self.folder.glob("*.json"):
            with suppress(FileNotFoundError):
                if ID.fullmatch(path.stem):
                    saved.append((path.stem, path.stat().st_mtime))
        return sorted(saved, key=lambda pair: -pair[1])

    def remove(self, key: str) -> None:
        """With any files that a game keeps beside it."""
        path = self._path(key)
        with self._lock, reporting("remove", path):
            self._sessions.pop(key, None)
            for each in self.folder.glob(f"{key}.*"):
                each.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        path = self.folder / f"{key}.json"
        if not ID.fullmatch(key) or not path.exists():
            raise HTTPException(404, NO_SUCH_GAME)
        return path

    def _keep(self, session: Session) -> Session:
        """If two requests loaded a match at once, both get the first copy."""
        with self._lock:
            return self._sessions.setdefault(session.id, session)


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


Matches = Annotated[Store, Depends(_store)]
