"""Who is asking. A browser is known by a cookie, and a program by a seat's key."""

import hashlib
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


async def _visitor(request: Request) -> Visitor:
    return Visitor("owner")


Who = Annotated[Visitor, Depends(_visitor)]
