"""The app's matches, each kept as an ordinary saved game under `KIBITZ_HOME`."""

import hashlib
import re
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from kibitz.catalog import replay
from kibitz.core.errors import KibitzError
from kibitz.core.files.storage import home, reporting, write_text
from kibitz.core.game import AnyBot
from kibitz.core.match import AnyMatch
from kibitz.core.record import Record
from kibitz.core.seats import is_person

MOST_IN_MEMORY = 100
ID = re.compile("[0-9a-f]{12}")


class Session:
    """One match in the app. `match` is replaced, never changed, so reading it needs no lock."""

    def __init__(self, path: Path, match: AnyMatch) -> None:
        self.path, self.match = path, match
        self.id = path.stem
        self.bots = [self._bot(seat) for seat in match.players]
        self.captions: dict[int, tuple[object, Any]] = {}  # by ply
        self._mark = path.with_suffix(".ended")
        self._given_up = self._mark.exists()
        self._lock = threading.Lock()
        self._saved = _stamp(path)

    @property
    def is_current(self) -> bool:
        """False once another server with the same home has played on, or removed the game."""
        return self._lock.locked() or self._saved == _stamp(self.path)

    @property
    def ended(self) -> bool:
        return self._given_up or self.match.mover is None

    @property
    def has_secrets(self) -> bool:
        """Whether the seed, or a step back, would give away tiles or dice still to come."""
        return bool(self.match.game.facts.chance) and not self.ended

    @contextmanager
    def changing(self, seen: str) -> Iterator[AnyMatch]:
        """A copy to play on, saved when the block ends. `seen` is the client's revision."""
        with self._lock:
            if seen != revision(self.match) or self._saved != _stamp(self.path):
                raise HTTPException(409, "the game has moved on, perhaps in another tab")
            if self._given_up:
                raise KibitzError("this game was ended")
            match = self.match.until(len(self.match.moves))
            yield match
            match.record().save(self.path)
            self.match, self._saved = match, _stamp(self.path)

    def give_up(self) -> None:
        with self._lock:
            write_text(self._mark, "")
            self._given_up = True

    def _bot(self, seat: str) -> AnyBot | None:
        """A loaded game may name a bot that is not built in. A person then takes its seat."""
        with suppress(KibitzError):
            return None if is_person(seat) else self.match.game.bot(seat)
        return None


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def revision(match: AnyMatch) -> str:
    """Names a moment of a match. It depends on the moves alone, which are public."""
    return hashlib.sha256("\n".join(match.written).encode()).hexdigest()[:16]


class Store:
    def __init__(self) -> None:
        self._sessions: dict[str, Session] = {}  # the most recently used last
        self._lock = threading.Lock()

    @property
    def folder(self) -> Path:
        return home() / "games" / "app"

    def add(self, match: AnyMatch) -> Session:
        path = self.folder / f"{secrets.token_hex(6)}.json"
        match.record().save(path)
        return self._keep(Session(path, match))

    def get(self, key: str, game: str | None = None) -> Session:
        """A match by its id; with `game`, only a match of that game."""
        if not (session := self._sessions.get(key)) or not session.is_current:
            with self._lock:
                if self._sessions.get(key) is session:
                    self._sessions.pop(key, None)
            path = self._path(key)
            session = Session(path, replay(Record.load(path)))
        if game not in (None, session.match.game.name):
            raise HTTPException(404, f"there is no such game of {game}")
        return self._keep(session)

    def recent(self) -> list[tuple[str, float]]:
        """Each match's id and the time of its last move, newest first."""
        stamps = {path.stem: _stamp(path) for path in self.folder.glob("*.json")}
        saved = [(key, at[0] / 1e9) for key, at in stamps.items() if at and ID.fullmatch(key)]
        return sorted(saved, key=lambda pair: -pair[1])

    def remove(self, key: str) -> None:
        path = self._path(key)
        with self._lock, reporting("remove", path):
            self._sessions.pop(key, None)
            path.unlink()
            path.with_suffix(".ended").unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        path = self.folder / f"{key}.json"
        if not ID.fullmatch(key) or not path.exists():
            raise HTTPException(404, "there is no such game")
        return path

    def _keep(self, session: Session) -> Session:
        """If two requests loaded a match at once, both get the first copy."""
        with self._lock:
            session = self._sessions[session.id] = self._sessions.pop(session.id, session)
            if len(self._sessions) > MOST_IN_MEMORY:
                del self._sessions[next(iter(self._sessions))]
            return session


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


Matches = Annotated[Store, Depends(_store)]
