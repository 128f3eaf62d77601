"""Who may use the app, and the links that let them in."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import Request

from kibitz.core.errors import StorageError
from kibitz.core.files.storage import home, reporting, write_text

LOOPBACK = "127.0.0.1", "localhost", "::1"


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
    here: str = ""  # where this machine finds it
    public: bool = False  # anybody may come, and nobody is the owner

    def link(self, site: str) -> str:
        return f"{site}/?token={self.token.read()}" if self.token else f"{site}/"

    def site_for_friends(self, request: Request) -> str:
        """The address that the asker uses, unless that works on this machine alone."""
        host = request.headers.get("host", "")
        if known := [site for site in self.sites if site.endswith(f"//{host}")]:
            return known[0]
        if self.sites and request.url.hostname in LOOPBACK:
            return self.sites[0]
        return f"{request.url.scheme}://{host}"


def remember_sites(access: Access) -> None:
    """So that `kibitz serve --revoke` can print the new links of a server that is running."""
    with suppress(StorageError):
        write_text(home() / "app-sites", "\n".join([access.here, *access.sites]), private=True)


def last_access() -> Access | None:
    """How the last server that needed the token was reached."""
    with suppress(OSError, ValueError):
        here, *sites = (home() / "app-sites").read_text().split()
        return Access(token=AccessToken(), sites=sites, here=here)
    return None
