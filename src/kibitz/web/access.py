"""Who may use the app, and the links that let them in."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kibitz.core.files.storage import home, reporting, write_text


class AccessToken:
    """The secret in a link. It is kept in a file, so that the link outlives the server.

    The file is read for each request, so revoking a link also reaches servers that are running.
    """

    def __init__(self) -> None:
        self.path: Path = home() / "app-token"

    def read(self) -> str:
        with reporting("read", self.path), suppress(FileNotFoundError):
            if token := self.path.read_text("ascii", errors="ignore").strip():
                return token
        return self.renew()

    def renew(self) -> str:
        """A new secret, which ends the access of all who had the last one."""
        write_text(self.path, token := secrets.token_urlsafe(16), private=True)
        return token


@dataclass(frozen=True)
class Access:
    names: Sequence[str] = ()  # host names to answer to, besides loopback and our own addresses
    token: AccessToken | None = None  # needed once other machines can connect
    sites: Sequence[str] = ()  # where other devices find the app, the likeliest first

    def link(self, site: str) -> str:
        return f"{site}/?token={self.token.read()}" if self.token else f"{site}/"
