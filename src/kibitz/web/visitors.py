"""Who is asking. A browser is known by a cookie, and a program by a seat's key."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from fastapi import Depends, HTTPException, Request

from kibitz.core.files.storage import private_folder

MOST_GAMES = 50  # for each visitor to a public server

Role = Literal["owner", "visitor", "guest"]


@dataclass(frozen=True)
class Visitor:
    """The owner has the token, or needs none. A visitor uses a public server. A guest has only
    the games that they were invited to."""

    role: Role
    id: str = ""  # the digest of the cookie or key
    address: str = ""
    by_key: bool = False  # a program with a seat's key, and not a browser

    @property
    def account(self) -> str:
        """Whose games and jobs are theirs. All the owner's devices share one account."""
        return "" if self.role == "owner" else self.id

    def folder(self, name: str) -> Path:
        """Where their own files of some kind are kept."""
        if self.role == "owner":
            return private_folder("games", name)
        return private_folder("games", "visitors", self.id, name)

    def check_room(self, games: int) -> None:
        """Refuse a new game to a visitor who has so many already."""
        if self.role != "owner" and games >= MOST_GAMES:
            raise HTTPException(429, f"this server keeps {MOST_GAMES} games for you; delete one")


def digest(secret: str) -> str:
    """What is stored in place of a cookie or a key."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]


def remove_idle_files(since: float) -> None:
    """Delete what visitors have not changed since then, and the folders that this empties."""
    for path in sorted(private_folder("games", "visitors").rglob("*"), reverse=True):
        with suppress(OSError):
            if path.is_dir():
                path.rmdir()
            elif path.stat().st_mtime < since:
                path.unlink()


async def _visitor(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor  # as the guard has found
    return visitor


Who = Annotated[Visitor, Depends(_visitor)]
